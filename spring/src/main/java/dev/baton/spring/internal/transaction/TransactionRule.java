package dev.baton.spring.internal.transaction;

import dev.baton.Hold;
import dev.baton.spi.AcquireHook;
import dev.baton.spring.internal.advice.HoldScope;

/** How a new hold relates to what its caller is inside, above all a transaction. The defaults serve an application without spring-tx. */
public interface TransactionRule extends AcquireHook {
    @Override
    default void beforeAcquire(String name) {
        HoldScope.refuseWaitForItself(name);
    }

    /** Returns what to run, once, in place of closing the hold. The hold then lasts until the open transaction ends. */
    default Runnable releaseOf(Hold hold) {
        return hold::close;
    }
}
