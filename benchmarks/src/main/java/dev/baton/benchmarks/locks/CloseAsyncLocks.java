package dev.baton.benchmarks.locks;

import dev.baton.Baton;
import dev.baton.Hold;

/** Baton with a release that the caller does not wait for. */
public final class CloseAsyncLocks implements Locks {
    private final Baton baton;

    public CloseAsyncLocks(String uri) {
        baton = Baton.connect(uri);
    }

    @Override
    public void hold(Mode mode, String name, Body body) throws InterruptedException {
        Hold hold = baton.lock(name).acquire(NO_LIMIT);
        try {
            body.run();
        } finally {
            hold.closeAsync();
        }
    }

    @Override
    public void close() {
        baton.close();
    }
}
