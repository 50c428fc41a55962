package dev.baton.spring.internal.transaction;

import dev.baton.Hold;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A hold that its taker may share with a transaction. Whichever of the two finishes last closes it. */
public final class SharedHold {
    final Hold hold;
    private final AtomicInteger users = new AtomicInteger(1);

    public SharedHold(Hold hold) {
        this.hold = hold;
    }

    void share() {
        users.incrementAndGet();
    }

    public void release() {
        if (users.decrementAndGet() == 0) {
            hold.close();
        }
    }

    public CompletableFuture<Void> releaseAsync() {
        return users.decrementAndGet() == 0 ? hold.closeAsync() : CompletableFuture.completedFuture(null);
    }
}
