package dev.baton.internal.engine;

import dev.baton.Baton;
import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.EventPublisher;
import dev.baton.internal.runtime.Lifecycle;
import dev.baton.internal.runtime.Scheduler;
import dev.baton.internal.runtime.Settings;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** All that the primitives and the inspector may use of a client. {@link LockEngine} implements it. */
public interface Engine {
    Settings settings();

    Scheduler scheduler();

    ClientIdentity identity();

    Lifecycle lifecycle();

    EventPublisher events();

    /** Returns the store, for cells and inspection. Claims are made only through {@link #lock}. */
    Store store();

    StoreCalls calls();

    /** Returns a lock that takes all of these or none. They must be sorted by name, with no name twice. */
    DistributedLock lock(List<LockSpec> specs);

    /**
     * Works as {@link DistributedLock#acquireAsync}, but does not ask the acquire hook, and completes on Baton's own
     * threads. Operators see the given thread name.
     */
    CompletableFuture<Hold> acquireInBackground(LockSpec spec, Duration wait, String threadName);

    /** If this client made the claim, which the store has just revoked, its holds are lost on return. */
    void revokeLocally(String claimId);

    /** Starts the time limits of a call that may wait this long. */
    default Deadline deadline(Duration wait, boolean interruptible) {
        return Deadline.of(scheduler().now(), settings(), wait, interruptible);
    }

    /** Works as {@link Baton#close}. */
    void close();
}
