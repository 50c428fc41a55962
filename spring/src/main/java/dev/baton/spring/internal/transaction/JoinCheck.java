package dev.baton.spring.internal.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getCurrentTransactionName;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isCurrentTransactionReadOnly;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;

import dev.baton.spring.LockInTransactionException;
import dev.baton.spring.internal.database.Database;
import dev.baton.spring.internal.database.SessionCaches;
import dev.baton.support.Names;
import java.sql.Connection;
import java.sql.SQLException;
import org.springframework.transaction.TransactionSystemException;

/** Refuses a lock under which the thread could see rows from before it had that lock, and says what to do instead. */
final class JoinCheck {
    private static final String LOCK_FIRST =
            "Take the lock first: put @WithLock on the outermost @Transactional method,"
                    + " with all the names that it needs.";
    private static final String JOIN_ANYWAY = " If you read the guarded rows with SELECT ... FOR UPDATE, set"
            + " @WithLock(joinTransaction = true) or use Transactions.joining.";
    private static final String NO_ROWS = " If the lock guards no rows of this database, set"
            + " @WithLock(guardsRows = false) or use Transactions.guardingNoRows.";

    private JoinCheck() {}

    /** Passes if each later statement of the open transaction sees all that the lock's earlier holders committed. */
    static void requireCurrentReads(String name) {
        OpenTransaction transaction = OpenTransaction.innermost();
        if (transaction == null || !isSynchronizationActive() || !transaction.isBound()) {
            throw inTransaction(
                    name, "Baton can check only a JDBC or JPA transaction whose manager is a bean", LOCK_FIRST);
        }
        if (OpenTransaction.all().stream().filter(OpenTransaction::isBound).count() > 1) {
            throw inTransaction(
                    name,
                    "A transaction of another manager is open too, and would commit after the release",
                    LOCK_FIRST);
        }
        if (SessionCaches.hasUnknownProvider()) {
            throw inTransaction(
                    name,
                    "Its EntityManager may have stale entities, and Baton can check only Hibernate's",
                    LOCK_FIRST);
        }
        try {
            for (Connection connection : transaction.connections()) {
                if (Database.mayReadOldSnapshot(connection)) {
                    throw inTransaction(
                            name,
                            "It has already used the database, and at its isolation level it may read from a stale"
                                    + " snapshot that misses what the last holder committed",
                            LOCK_FIRST + " Or give that method isolation = READ_COMMITTED, or give the locked method"
                                    + " propagation = REQUIRES_NEW.");
                }
            }
        } catch (SQLException failure) {
            throw new TransactionSystemException("Cannot find out what the open transaction has read", failure);
        }
    }

    static void refreshEntities(String name, boolean inTransaction) {
        SessionCaches.refreshEntities(inTransaction && !isCurrentTransactionReadOnly())
                .ifPresent(reason -> {
                    throw staleEntities(name, reason);
                });
    }

    static LockInTransactionException staleEntities(String name, String reason) {
        return new LockInTransactionException("Cannot take the lock " + Names.quote(name) + ", because this thread's"
                + " EntityManager would return stale entities in place of what the last holder committed. Baton cannot"
                + " refresh them: " + reason + ". Take the lock before you load them, call EntityManager.clear()"
                + " first, or set spring.jpa.open-in-view=false." + NO_ROWS);
    }

    static LockInTransactionException asyncInTransaction(String name) {
        return new LockInTransactionException(prefix(name) + "An async hold cannot last until that transaction"
                + " commits. Take the lock before the transaction, or with a blocking call." + NO_ROWS);
    }

    static LockInTransactionException batchInTransaction(String name) {
        return new LockInTransactionException(prefix(name) + "A batch runs on another thread and commits by itself, so"
                + " a rollback of this transaction would not undo it. Call the Batcher outside the transaction, or use"
                + " Transactions.guardingNoRows if that is what you want.");
    }

    private static LockInTransactionException inTransaction(String name, String problem, String cure) {
        // A transaction that only reads is seldom what the lock is for.
        String cures = isCurrentTransactionReadOnly() ? NO_ROWS + " " + cure : " " + cure + JOIN_ANYWAY + NO_ROWS;
        return new LockInTransactionException(prefix(name) + problem + "." + cures);
    }

    private static String prefix(String name) {
        String transaction = getCurrentTransactionName();
        return "Cannot take the lock " + Names.quote(name) + " inside "
                + (transaction == null ? "an open transaction" : "the open transaction " + transaction) + ". ";
    }
}
