package dev.baton.spring.internal.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getCurrentTransactionName;
import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;

import dev.baton.Hold;
import dev.baton.spring.LockInTransactionException;
import dev.baton.support.Names;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.transaction.support.ResourceHolderSupport;

/** Refuses a new lock where the thread may hold data from before it, unless the lock was asked to join. */
public final class RefuseOrJoin implements TransactionRule {
    private final boolean alwaysJoin;

    public RefuseOrJoin(boolean alwaysJoin) {
        this.alwaysJoin = alwaysJoin;
    }

    @Override
    public void beforeAcquire(String name) {
        TransactionRule.super.beforeAcquire(name);
        if (alwaysJoin || Joining.isAsked()) {
            return;
        }
        if (isAfterCompletion()) {
            throw new LockInTransactionException("The lock " + Names.quote(name) + " was asked for while a finished"
                    + " transaction still has this thread, as in a @TransactionalEventListener. Writes that take part in"
                    + " that transaction would commit only after the lock's release, if at all. Make the listener"
                    + " @Async, or give the locked method both joinTransaction = true and"
                    + " @Transactional(propagation = REQUIRES_NEW)");
        }
        if (isActualTransactionActive()) {
            String transaction = getCurrentTransactionName();
            throw new LockInTransactionException("The lock " + Names.quote(name) + " was asked for inside "
                    + (transaction == null ? "a transaction" : "the transaction " + transaction)
                    + ", which is already open. That transaction may read from a stale snapshot, taken before the last"
                    + " holder committed, and it would commit only after the lock's release. Take the lock first: put"
                    + " @WithLock on the outermost @Transactional method, or call this outside the transaction. Or, if"
                    + " what the lock protects is read with a locking read (SELECT ... FOR UPDATE), or for the first"
                    + " time at READ COMMITTED, hold until the transaction completes:"
                    + " @WithLock(joinTransaction = true), or Transactions.joining(...) around a call to Baton");
        }
        if (Jpa.hasLoadedEntities()) {
            throw new LockInTransactionException(
                    "The lock " + Names.quote(name) + " was asked for while this thread's"
                            + " open EntityManager already has entities. It would return those stale copies in place of what"
                            + " the last holder committed. Set spring.jpa.open-in-view=false, take the lock before loading"
                            + " anything, or call EntityManager.clear() first. Or, if the lock protects none of those entities,"
                            + " say so: @WithLock(joinTransaction = true), or Transactions.joining(...) around a call to Baton");
        }
    }

    @Override
    public void afterAcquire(Supplier<Hold> keep) {
        if (canJoin()) {
            JoinedHold.join(keep.get()).release();
        }
    }

    @Override
    public Runnable releaseOf(Hold hold) {
        return canJoin() ? JoinedHold.join(hold)::release : hold::close;
    }

    /** The first transactional call in such a callback resets Spring's flag, though the connection stays bound. */
    private static boolean isAfterCompletion() {
        return !isSynchronizationActive()
                && (isActualTransactionActive()
                        || getResourceMap().entrySet().stream()
                                .anyMatch(bound ->
                                        (bound.getKey() instanceof DataSource || Jpa.isSession(bound.getValue()))
                                                && bound.getValue() instanceof ResourceHolderSupport holder
                                                && holder.isSynchronizedWithTransaction()));
    }

    /** In an after-completion callback the transaction still counts as active, but there is nothing left to wait for. */
    private static boolean canJoin() {
        return isActualTransactionActive() && isSynchronizationActive();
    }
}
