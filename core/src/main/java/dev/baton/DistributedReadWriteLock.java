package dev.baton;

import java.util.concurrent.locks.ReadWriteLock;

/**
 * A lock that readers share and a writer has alone. Readers who arrive after a waiting writer queue behind it, with one
 * exception: readers of one process that wait together or arrive in a rush share one place in the queue. That delays a
 * writer by at most one turn of 20 ms, plus the time that those readers hold.
 *
 * <p>A writer downgrades atomically by taking the read lock and then releasing the write lock. A reader that asks for
 * the write lock would wait for itself. So {@code tryLock} and {@code tryAcquire} give false or empty at once, and the
 * other calls throw {@link IllegalStateException}.
 */
public interface DistributedReadWriteLock extends ReadWriteLock {

    @Override
    DistributedLock readLock();

    @Override
    DistributedLock writeLock();
}
