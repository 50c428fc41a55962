package dev.baton.internal.engine;

import dev.baton.internal.claims.LocalQueues;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.spi.Store;

/** What all lock objects and holds of one client share. They keep no state of their own beyond this. */
record LockRuntime(
        ClientContext context,
        Store store,
        LocalQueues queues,
        DeadlockDetector deadlocks,
        ThreadLocal<ThreadHolds> threadHolds,
        SpinWait grantSpin,
        SpinWait releaseSpin) {
    LockRuntime(ClientContext context, Store store, LocalQueues queues) {
        this(
                context,
                store,
                queues,
                new DeadlockDetector(context, store),
                new ThreadLocal<>(),
                new SpinWait(),
                new SpinWait());
    }
}
