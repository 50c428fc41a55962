package dev.baton.spring.internal.transaction;

import dev.baton.Hold;
import dev.baton.LockLostException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A hold that is shared by its taker and a transaction, and closed by whichever of them finishes last. */
final class JoinedHold implements TransactionSynchronization {
    private static final ThreadLocal<Set<Hold>> OF_THREAD = ThreadLocal.withInitial(HashSet::new);

    private final Hold hold;
    private final AtomicInteger users = new AtomicInteger(2);

    private JoinedHold(Hold hold) {
        this.hold = hold;
    }

    static JoinedHold join(Hold hold) {
        JoinedHold joined = new JoinedHold(hold);
        TransactionSynchronizationManager.registerSynchronization(joined);
        OF_THREAD.get().add(hold);
        return joined;
    }

    /** Returns the holds that have joined this thread's transactions, suspended ones included. */
    static Set<Hold> all() {
        return OF_THREAD.get();
    }

    void release() {
        if (users.decrementAndGet() == 0) {
            hold.close();
        }
    }

    /** {@link CommitGuard} looks again later, but only knows the transaction managers that are beans. */
    @Override
    public void beforeCommit(boolean readOnly) {
        CommitGuard.requireValid(hold);
    }

    @Override
    public void afterCompletion(int status) {
        OF_THREAD.get().remove(hold);
        try {
            release();
        } catch (LockLostException lost) {
            // After a rollback the loss has done no harm. Otherwise Spring logs it.
            if (status != STATUS_ROLLED_BACK) {
                throw lost;
            }
        }
    }
}
