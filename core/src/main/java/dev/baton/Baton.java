package dev.baton;

import dev.baton.inspect.Inspector;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * One process's connection to a lock store. It is thread-safe, and an application needs only one.
 *
 * <p>The objects that it returns are cheap views: creating one sends nothing to the store, and two views of one name are
 * the same lock. A name is any string of 1 to 512 UTF-8 bytes, compared exactly. Anything else is refused with {@link
 * IllegalArgumentException}. Locks, batchers, semaphores, jobs and elections share one set of names. Latches and cooldowns
 * each have their own.
 *
 * <p>Redlock keeps no order and no shared state. There, fair locks, semaphores, latches, jobs and cooldowns are refused with
 * {@link UnsupportedOperationException}.
 */
public interface Baton extends AutoCloseable {

    /**
     * Connects with default settings, which are safe on every store.
     *
     * @throws IllegalArgumentException if the URI is malformed, or no store on the class path serves it
     * @throws StoreException if the store cannot be reached or used
     */
    static Baton connect(String uri) {
        return builder().store(uri).connect();
    }

    /** Returns a builder, to connect with settings of your own. */
    static BatonBuilder builder() {
        return new BatonBuilder();
    }

    /**
     * Returns the exclusive lock of this name. Processes are served in order of arrival. During its turn, a process
     * passes the lock among its own threads without asking the store.
     */
    DistributedLock lock(String name);

    /** Returns the same lock as {@link #lock}, but threads of all processes are served strictly in order of arrival. */
    DistributedLock fairLock(String name);

    /** Returns the read-write lock whose write lock is {@link #lock} of this name. */
    DistributedReadWriteLock readWriteLock(String name);

    /**
     * Returns a lock that takes all of these names or none. Multi-locks cannot deadlock each other, because they all wait
     * for their names in the same order. A name that is given twice counts once.
     */
    DistributedLock multiLock(Collection<String> names);

    /** Calls {@link #multiLock(Collection)} with these names. */
    default DistributedLock multiLock(String... names) {
        return multiLock(Arrays.asList(names));
    }

    /** Returns a new batcher, which hands concurrent calls for one name to one run of {@code body} under that lock. */
    <I, R extends @Nullable Object> Batcher<I, R> batcher(Batcher.Body<I, R> body);

    /** Returns the semaphore of this name. All who use it at the same time must give the same capacity. */
    DistributedSemaphore semaphore(String name, int capacity);

    /**
     * Returns a semaphore whose capacity can be changed while it is in use.
     *
     * @param initialCapacity applies until some process sets another
     */
    ResizableSemaphore resizableSemaphore(String name, int initialCapacity);

    /** Returns the latch of this name, which opens after {@code count} count-downs. Its first user creates it. */
    DistributedLatch latch(String name, int count);

    /** Returns the cooldown of this name, which lets one call pass per {@code period}. */
    Cooldown cooldown(String name, Duration period);

    /** Returns the job of this name. A run holds the exclusive lock of the same name. */
    Job job(String name);

    /** Returns the election of this name. The leader holds the exclusive lock of the same name. */
    Election election(String name);

    /** Returns a view of who holds and who waits, in all processes. Closing it leaves this connection open. */
    Inspector inspector();

    /**
     * Fails all waiters at once with {@link IllegalStateException}, and gives holders the {@linkplain
     * BatonBuilder#shutdownGrace grace time} to finish. Holds that remain are lost, and their claims are left to expire.
     * An interrupt during the grace time ends it.
     */
    @Override
    void close();
}
