package dev.baton.benchmarks.locks;

import dev.baton.Batcher;
import dev.baton.Baton;
import java.util.Collections;

/** Baton's batcher. The calls that wait in one client share one hold, and one run of the work. */
public final class BatchedLocks implements Locks {
    private final Baton baton;
    private final Batcher<Body, Boolean> batcher;

    public BatchedLocks(String uri) {
        baton = Baton.connect(uri);
        batcher = baton.batcher((name, hold, calls) -> {
            calls.forEach(Body::recordWait);
            calls.get(0).perform(calls.size());
            return Collections.nCopies(calls.size(), true);
        });
    }

    @Override
    public void hold(Mode mode, String name, Body body) throws InterruptedException {
        batcher.call(name, body, NO_LIMIT);
    }

    @Override
    public void close() {
        baton.close();
    }
}
