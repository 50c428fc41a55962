package dev.baton.benchmarks.locks;

import dev.baton.Baton;
import dev.baton.Hold;

/** Baton's blocking API. It uses only what the last release has too, so that it can measure both. */
public final class BatonLocks implements Locks {
    private final Baton baton;

    public BatonLocks(String uri) {
        baton = Baton.connect(uri);
    }

    @Override
    public void hold(Mode mode, String name, Body body) throws InterruptedException {
        switch (mode) {
            case EXCLUSIVE -> Locks.under(baton.lock(name), body);
            case FAIR -> Locks.under(baton.fairLock(name), body);
            case READ -> Locks.under(baton.readWriteLock(name).readLock(), body);
            case WRITE -> Locks.under(baton.readWriteLock(name).writeLock(), body);
            case PERMIT -> {
                try (Hold permit = baton.semaphore(name, PERMITS).acquire(1, NO_LIMIT)) {
                    body.run();
                }
            }
        }
    }

    @Override
    public void close() {
        baton.close();
    }
}
