package dev.baton.spring.internal.transaction;

import dev.baton.LockLostException;
import dev.baton.spring.internal.advice.HoldScope;
import dev.baton.spring.internal.advice.Protection;
import dev.baton.spring.internal.advice.ThreadHold;
import dev.baton.spring.internal.advice.ThreadHold.Origin;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Keeps a hold until the open transaction has ended. */
final class JoinedHold implements TransactionSynchronization {
    private final SharedHold shared;
    private final ThreadHold entered;

    private JoinedHold(SharedHold shared, ThreadHold entered) {
        this.shared = shared;
        this.entered = entered;
    }

    static ThreadHold join(SharedHold shared, Protection protection) {
        ThreadHold entered = HoldScope.enter(shared.hold, Origin.TRANSACTION, protection);
        TransactionSynchronizationManager.registerSynchronization(new JoinedHold(shared, entered));
        shared.share();
        return entered;
    }

    /** {@link TransactionGuard} checks again later, but only for the transaction managers that are beans. */
    @Override
    public void beforeCommit(boolean readOnly) {
        HoldScope.requireValid(shared.hold, TransactionGuard.ROLLED_BACK);
    }

    @Override
    public void afterCompletion(int status) {
        entered.leave();
        try {
            shared.release();
        } catch (LockLostException lost) {
            // After a rollback, the loss has done no harm. Otherwise Spring logs it.
            if (status != STATUS_ROLLED_BACK) {
                throw lost;
            }
        }
    }

    /** Other callbacks, such as event listeners, need not run under the lock. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 1;
    }
}
