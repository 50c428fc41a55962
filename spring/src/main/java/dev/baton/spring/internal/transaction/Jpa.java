package dev.baton.spring.internal.transaction;

import jakarta.persistence.EntityManager;
import org.hibernate.Session;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** What the rules for transactions need to know of JPA, which may be absent. */
final class Jpa {
    private static final boolean PRESENT = isPresent("org.springframework.orm.jpa.JpaTransactionManager")
            && isPresent("jakarta.persistence.EntityManager");
    private static final boolean HIBERNATE = PRESENT && isPresent("org.hibernate.Session");

    private Jpa() {}

    static void flush(Object manager, TransactionExecution transaction) {
        if (PRESENT
                && manager instanceof JpaTransactionManager
                && !transaction.isReadOnly()
                && !transaction.isRollbackOnly()
                && transaction instanceof TransactionStatus status) {
            status.flush();
        }
    }

    static boolean isSession(Object resource) {
        return PRESENT && resource instanceof EntityManagerHolder;
    }

    /** JPA itself cannot tell what a persistence context contains, so this asks Hibernate. */
    static boolean hasLoadedEntities() {
        if (HIBERNATE) {
            for (Object resource :
                    TransactionSynchronizationManager.getResourceMap().values()) {
                if (resource instanceof EntityManagerHolder holder && hasEntities(holder.getEntityManager())) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean hasEntities(EntityManager manager) {
        return manager.isOpen()
                && manager.getDelegate() instanceof Session session
                && session.getStatistics().getEntityCount() > 0;
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, Jpa.class.getClassLoader());
    }
}
