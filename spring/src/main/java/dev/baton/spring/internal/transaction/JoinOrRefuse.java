package dev.baton.spring.internal.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;

import dev.baton.Hold;
import dev.baton.spring.internal.advice.HoldScope;
import dev.baton.spring.internal.advice.Protection;
import dev.baton.spring.internal.advice.ThreadHold;
import dev.baton.spring.internal.advice.ThreadHold.Origin;
import dev.baton.spring.internal.database.AdvisorySupport;
import dev.baton.spring.internal.database.DatabaseSetup;
import dev.baton.spring.internal.database.Libraries;
import dev.baton.spring.internal.database.SessionCaches;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.test.context.transaction.TestTransaction;

/** Joins a new hold to the open transaction where that is safe, and refuses the lock where it is not. */
public final class JoinOrRefuse implements TransactionRule {
    private final BeanFactory beans;
    private final AdvisorySupport advisoryLocks;
    private final boolean alwaysJoin;
    private final AtomicBoolean probed = new AtomicBoolean();
    private final AtomicBoolean fenceCreated = new AtomicBoolean();

    public JoinOrRefuse(BeanFactory beans, AdvisorySupport advisoryLocks, boolean alwaysJoin) {
        this.beans = beans;
        this.advisoryLocks = advisoryLocks;
        this.alwaysJoin = alwaysJoin;
    }

    @Override
    public void prepare(TransactionSettings settings) {
        if (settings.fenced() && !fenceCreated.getAndSet(true)) {
            DatabaseSetup.createFenceTable(beans);
        }
        if (Libraries.JDBC
                && settings.writes()
                && settings.protection().reliesOnDatabaseLock()
                && !probed.getAndSet(true)) {
            DatabaseSetup.probeAdvisoryLocks(beans, advisoryLocks);
        }
    }

    @Override
    public boolean isThreadBound() {
        return OpenTransaction.innermost() != null || isActualTransactionActive() || SessionCaches.hasEntities();
    }

    @Override
    public Placement place(String name, TransactionSettings settings, boolean reenters) {
        boolean joins = settings.joins() || AcquireMode.current() == AcquireMode.JOINING;
        Placement placement = placement(joins);
        if (!settings.protection().guardsRows()) {
            return Placement.INDEPENDENT;
        }
        if (placement == Placement.AFTER_COMPLETION) {
            return placement;
        }
        if (reenters && !HoldScope.hasOnlyUnguarded(name)) {
            return joins && placement == Placement.JOINED_UNCHECKED ? placement : Placement.INDEPENDENT;
        }
        if (placement == Placement.JOINED) {
            if (settings.suspendsCaller()) {
                return Placement.INDEPENDENT;
            }
            JoinCheck.requireCurrentReads(name);
        }
        return placement;
    }

    private Placement placement(boolean joins) {
        OpenTransaction innermost = OpenTransaction.innermost();
        if (innermost != null && innermost.ended) {
            return Placement.AFTER_COMPLETION;
        }
        boolean open = isActualTransactionActive()
                || (innermost != null && OpenTransaction.all().stream().anyMatch(OpenTransaction::isBound));
        if (!joins && !alwaysJoin && !(open && isTestTransaction())) {
            return open ? Placement.JOINED : Placement.OUTSIDE;
        }
        return open && isSynchronizationActive() ? Placement.JOINED_UNCHECKED : Placement.INDEPENDENT;
    }

    /** The transaction of a {@code @Transactional} test holds its fixtures, and does not exist in production. */
    private static boolean isTestTransaction() {
        return Libraries.SPRING_TEST
                && TestTransaction.isActive()
                && OpenTransaction.all().size() <= 1;
    }

    @Override
    public Runnable apply(Placement placement, ThreadHold entered, SharedHold shared) {
        if (placement == Placement.JOINED || placement == Placement.JOINED_UNCHECKED) {
            join(placement, shared, entered.protection);
        }
        return enter(placement, entered);
    }

    private void join(Placement placement, SharedHold shared, Protection protection) {
        ThreadHold joined = JoinedHold.join(shared, protection);
        OpenTransaction transaction = OpenTransaction.innermost();
        if (transaction != null) {
            lockInDatabase(transaction, List.of(joined));
        }
        SessionCaches.clearMyBatis();
        if (placement == Placement.JOINED) {
            JoinCheck.refreshEntities(firstName(shared.hold), true);
        }
    }

    private static Runnable enter(Placement placement, ThreadHold entered) {
        if (placement == Placement.AFTER_COMPLETION) {
            return Objects.requireNonNull(OpenTransaction.innermost()).suspend();
        }
        if (placement == Placement.OUTSIDE) {
            SessionCaches.clearMyBatis();
            entered.hasOlderCaches = SessionCaches.hasEntities();
            if (entered.hasOlderCaches) {
                JoinCheck.refreshEntities(firstName(entered.hold), false);
            }
        }
        return () -> {};
    }

    void lockInDatabase(OpenTransaction transaction, List<ThreadHold> holds) {
        TransactionLocks.take(transaction, holds, advisoryLocks);
    }

    private static String firstName(Hold hold) {
        return hold.tokens().keySet().iterator().next();
    }

    // The same steps for the injected Baton, which calls them one by one.

    private Placement placementForBaton() {
        return switch (AcquireMode.current()) {
            case DEFAULT -> placement(false);
            case JOINING -> placement(true);
            case GUARDING_NO_ROWS, ANNOTATION -> Placement.INDEPENDENT;
        };
    }

    @Override
    public void beforeAcquire(String name) {
        HoldScope.refuseWaitForItself(name);
        if (placementForBaton() == Placement.JOINED) {
            JoinCheck.requireCurrentReads(name);
        }
    }

    @Override
    public void afterAcquire(Supplier<Hold> keep) {
        Placement placement = placementForBaton();
        if (placement == Placement.JOINED || placement == Placement.JOINED_UNCHECKED) {
            SharedHold shared = new SharedHold(keep.get());
            try {
                join(placement, shared, Protection.FULL);
            } finally {
                shared.release();
            }
        }
    }

    @Override
    public Runnable onHold(Hold hold, boolean returned) {
        AcquireMode mode = AcquireMode.current();
        if (mode == AcquireMode.ANNOTATION) {
            return () -> {};
        }
        ThreadHold entered = HoldScope.enter(
                hold,
                returned ? Origin.BATON : Origin.LOCK_CALL,
                mode == AcquireMode.GUARDING_NO_ROWS ? Protection.NONE : Protection.FULL);
        try {
            Runnable undo = enter(placementForBaton(), entered);
            return () -> {
                entered.leave();
                undo.run();
            };
        } catch (RuntimeException refused) {
            entered.leave();
            throw refused;
        }
    }

    @Override
    public void beforeAcquireAsync(String name) {
        HoldScope.refuseWaitForItself(name);
        Placement placement = placementForBaton();
        if (placement == Placement.JOINED) {
            throw JoinCheck.asyncInTransaction(name);
        }
        if (placement == Placement.OUTSIDE && SessionCaches.hasEntities()) {
            throw JoinCheck.staleEntities(name, "an async hold is granted on another thread");
        }
    }

    @Override
    public void beforeBatchCall(String name) {
        HoldScope.refuseWaitForItself(name);
        if (placementForBaton() == Placement.JOINED) {
            throw JoinCheck.batchInTransaction(name);
        }
    }
}
