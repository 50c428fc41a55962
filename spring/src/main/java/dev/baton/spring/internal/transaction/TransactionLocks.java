package dev.baton.spring.internal.transaction;

import dev.baton.Hold;
import dev.baton.spring.internal.advice.ThreadHold;
import dev.baton.spring.internal.database.AdvisoryLocks;
import dev.baton.spring.internal.database.AdvisorySupport;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The database locks of one transaction, on each of its connections. */
final class TransactionLocks implements TransactionSynchronization {
    private final List<AdvisoryLocks> connections = new ArrayList<>();

    private TransactionLocks() {}

    /** Locks the names of the exclusive holds. A lost hold needs no lock, because the transaction will not commit. */
    static void take(OpenTransaction transaction, List<ThreadHold> holds, AdvisorySupport support) {
        Map<String, Hold> wanted = new LinkedHashMap<>();
        Duration wait = Duration.ZERO;
        for (ThreadHold held : holds) {
            if (held.protection.databaseLock() && held.hold.isExclusive() && held.hold.isValid()) {
                held.hold.tokens().keySet().forEach(name -> wanted.put(name, held.hold));
                wait = held.protection.databaseWait().compareTo(wait) > 0 ? held.protection.databaseWait() : wait;
            }
        }
        if (wanted.isEmpty() || !TransactionSynchronizationManager.isSynchronizationActive()) {
            return;
        }
        boolean reliedOn = holds.stream().anyMatch(held -> held.protection.reliesOnDatabaseLock());
        try {
            for (AdvisoryLocks locks : of(transaction, support, reliedOn).connections) {
                locks.lock(
                        List.copyOf(wanted.keySet()),
                        name -> Objects.requireNonNull(wanted.get(name)).isValid()
                                && !isLockedFurtherOut(transaction, name),
                        wait);
            }
        } catch (SQLException failure) {
            throw new CannotCreateTransactionException(
                    "Cannot lock the hold's names in the transaction's database", failure);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for an earlier holder's transaction", interrupt);
        }
    }

    private static TransactionLocks of(OpenTransaction transaction, AdvisorySupport support, boolean reliedOn)
            throws SQLException {
        if (transaction.locks != null) {
            return transaction.locks;
        }
        TransactionLocks locks = new TransactionLocks();
        for (Connection connection : transaction.connections()) {
            AdvisoryLocks advisory = connection.getAutoCommit() ? null : support.open(connection, reliedOn);
            if (advisory != null) {
                locks.connections.add(advisory);
            }
        }
        TransactionSynchronizationManager.registerSynchronization(locks);
        transaction.locks = locks;
        return locks;
    }

    /** An enclosing transaction that has the name keeps successors waiting, and this thread must not wait for it. */
    private static boolean isLockedFurtherOut(OpenTransaction transaction, String name) {
        return OpenTransaction.all().stream()
                .anyMatch(outer -> !outer.equals(transaction)
                        && outer.locks != null
                        && outer.locks.connections.stream().anyMatch(locks -> locks.has(name)));
    }

    @Override
    public void afterCompletion(int status) {
        connections.forEach(AdvisoryLocks::release);
    }

    /** Comes before the release of joined holds, so that the next holder finds the names free. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
