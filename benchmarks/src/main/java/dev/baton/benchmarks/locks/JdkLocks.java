package dev.baton.benchmarks.locks;

import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The JDK's own locks, shared by all clients: what one name allows when locking costs nothing. */
public final class JdkLocks implements Locks {
    private static final Lock MUTEX = new ReentrantLock();
    private static final Lock FAIR = new ReentrantLock(true);
    private static final ReadWriteLock READ_WRITE = new ReentrantReadWriteLock();
    private static final Semaphore SEMAPHORE = new Semaphore(PERMITS);

    @Override
    public void hold(Mode mode, String name, Body body) throws InterruptedException {
        switch (mode) {
            case EXCLUSIVE -> Locks.under(MUTEX, body);
            case FAIR -> Locks.under(FAIR, body);
            case READ -> Locks.under(READ_WRITE.readLock(), body);
            case WRITE -> Locks.under(READ_WRITE.writeLock(), body);
            case PERMIT -> {
                SEMAPHORE.acquire();
                try {
                    body.run();
                } finally {
                    SEMAPHORE.release();
                }
            }
        }
    }

    @Override
    public void close() {}
}
