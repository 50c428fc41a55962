package dev.baton.spring.internal.database;

import java.util.List;
import java.util.Optional;
import org.mybatis.spring.SqlSessionHolder;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The JPA and MyBatis sessions of this thread. Both return a row that they have read before without asking the database. */
public final class SessionCaches {
    private SessionCaches() {}

    public static boolean hasEntities() {
        return Libraries.HIBERNATE && hibernate().stream().anyMatch(HibernateSession::hasEntities);
    }

    /** JPA itself cannot list the entities of a session, so only Hibernate's can be checked. */
    public static boolean hasUnknownProvider() {
        return Libraries.JPA
                && bound(EntityManagerHolder.class).size()
                        > (Libraries.HIBERNATE ? hibernate().size() : 0);
    }

    /** MyBatis caches only results, so this drops no change. */
    public static void clearMyBatis() {
        if (Libraries.MYBATIS) {
            bound(SqlSessionHolder.class)
                    .forEach(holder -> holder.getSqlSession().clearCache());
        }
    }

    /**
     * Reads each loaded entity again, and loses no change to it.
     *
     * @param mayFlush whether there is a transaction to write pending changes to
     * @return why that is not possible, if it is not
     */
    public static Optional<String> refreshEntities(boolean mayFlush) {
        return Libraries.HIBERNATE
                ? hibernate().stream()
                        .flatMap(session -> session.refresh(mayFlush).stream())
                        .findFirst()
                : Optional.empty();
    }

    /** JPA would write during the commit, and a write can wait for a row for longer than a lease. */
    public static void flushBeforeCommit(Object manager, TransactionExecution transaction) {
        if (Libraries.JPA
                && manager instanceof JpaTransactionManager
                && !transaction.isReadOnly()
                && !transaction.isRollbackOnly()
                && transaction instanceof TransactionStatus status) {
            status.flush();
        }
    }

    private static List<HibernateSession> hibernate() {
        return bound(EntityManagerHolder.class).stream()
                .flatMap(holder -> HibernateSession.of(holder.getEntityManager()).stream())
                .toList();
    }

    private static <T> List<T> bound(Class<T> type) {
        return TransactionSynchronizationManager.getResourceMap().values().stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }
}
