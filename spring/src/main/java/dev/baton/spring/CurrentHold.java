package dev.baton.spring;

import dev.baton.Hold;
import dev.baton.spring.internal.advice.HoldScope;

/** Gives a {@link WithLock} or {@link RunOnce} method its hold, for the token or to see whether it still lasts. */
public final class CurrentHold {
    private CurrentHold() {}

    /**
     * Returns the hold of the innermost such method on this thread. Do not close it. Work that goes on in another thread
     * must be handed the hold.
     *
     * @throws IllegalStateException if this thread is in no such method
     */
    public static Hold get() {
        return HoldScope.innermost();
    }
}
