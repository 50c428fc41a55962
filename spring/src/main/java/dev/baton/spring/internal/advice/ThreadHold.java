package dev.baton.spring.internal.advice;

import dev.baton.Hold;
import java.util.Collection;

/** A hold that a thread works under, from {@link HoldScope#enter} until {@link #leave}. */
public final class ThreadHold {
    /** How the thread came to have the hold. */
    public enum Origin {
        /** It is in an annotated method, and the engine knows that the hold is this thread's. */
        METHOD,
        /** It is in an annotated method whose hold belongs to no thread. */
        ASYNC_METHOD,
        /** It got a {@link Hold} from the injected Baton. */
        BATON,
        /** It called {@code lock()} or {@code tryLock()}, and may never call {@code unlock()}. */
        LOCK_CALL,
        /** Its open transaction keeps the hold. */
        TRANSACTION
    }

    public final Hold hold;
    public final Origin origin;
    public final Protection protection;

    /** Whether the thread's caches have rows from before this hold, which its first transaction must read again. */
    public boolean hasOlderCaches;

    /** Permits may be closed by another thread. */
    private volatile boolean left;

    ThreadHold(Hold hold, Origin origin, Protection protection) {
        this.hold = hold;
        this.origin = origin;
        this.protection = protection;
    }

    public void leave() {
        left = true;
        HoldScope.removeLeft();
    }

    boolean hasLeft() {
        return left;
    }

    boolean isMethod() {
        return origin == Origin.METHOD || origin == Origin.ASYNC_METHOD;
    }

    boolean covers(Collection<String> names, boolean exclusive) {
        return (hold.isExclusive() || !exclusive) && hold.tokens().keySet().containsAll(names);
    }
}
