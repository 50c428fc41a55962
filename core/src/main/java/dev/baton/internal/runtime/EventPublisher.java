package dev.baton.internal.runtime;

import dev.baton.Baton;
import dev.baton.BatonListener;
import dev.baton.LockKind;
import dev.baton.LossReason;
import dev.baton.StoreException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.AsyncLogger;
import dev.baton.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;

/**
 * Passes events to the listeners and the log. An event that can arise on a timer or I/O thread is queued, and each
 * listener has its own queue and thread, so a listener that blocks delays nobody else.
 */
public final class EventPublisher {
    private static final Logger LOG = AsyncLogger.of(Baton.class);
    private static final int MAX_QUEUED_EVENTS = 100_000;

    private record Subscriber(BatonListener listener, Executor background) {}

    private final List<Subscriber> subscribers;
    private final OutageLog outages;
    private final LossLog losses;

    public EventPublisher(List<BatonListener> listeners, Scheduler scheduler) {
        this.subscribers = listeners.stream()
                .map(listener -> new Subscriber(listener, boundedQueueFor(listener)))
                .toList();
        this.outages = new OutageLog(scheduler);
        this.losses = new LossLog(scheduler);
    }

    private static Executor boundedQueueFor(BatonListener listener) {
        AtomicBoolean warned = new AtomicBoolean();
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>(MAX_QUEUED_EVENTS);
        return new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, queue, Threads.daemons("events"), (event, full) -> {
            if (!warned.getAndSet(true)) {
                LOG.warn(
                        "The listener {} is {} events behind and misses new ones. Make it return promptly.",
                        listener.getClass().getName(),
                        MAX_QUEUED_EVENTS);
            }
        });
    }

    public void acquired(String name, LockKind kind, Duration waited) {
        deliver(listener -> listener.acquired(name, kind, waited));
    }

    public void timedOut(String name, LockKind kind, Duration waited) {
        deliver(listener -> listener.timedOut(name, kind, waited));
    }

    /** Reports a release, on this thread only if the caller may block. */
    public void released(String name, LockKind kind, Duration held, boolean mayBlock) {
        Consumer<BatonListener> event = listener -> listener.released(name, kind, held);
        if (mayBlock) {
            deliver(event);
        } else {
            enqueue(event);
        }
    }

    public void batchRan(String name, int size, Duration took, boolean failed) {
        deliver(listener -> listener.batchRan(name, size, took, failed));
    }

    public void lost(String name, LockKind kind, String thread, Duration held, LossReason reason) {
        losses.add(name, thread, reason);
        enqueue(listener -> listener.lost(name, kind, held, reason));
    }

    public void storeFailed(StoreException failure) {
        outages.failed(String.valueOf(failure.getMessage()));
        if (failure instanceof StoreUnavailableException unavailable) {
            enqueue(listener -> listener.storeFailed(unavailable));
        }
    }

    public void storePaused(String reason) {
        outages.failed(reason);
    }

    public void storeAnswered() {
        outages.answered();
    }

    /** Writes what has not been logged yet, so that it is not lost if the JVM exits next. */
    public void flush() {
        losses.flush();
        AsyncLogger.flush(Duration.ofSeconds(1));
    }

    private void deliver(Consumer<BatonListener> event) {
        for (Subscriber subscriber : subscribers) {
            call(subscriber.listener(), event);
        }
    }

    private void enqueue(Consumer<BatonListener> event) {
        for (Subscriber subscriber : subscribers) {
            subscriber.background().execute(() -> call(subscriber.listener(), event));
        }
    }

    private static void call(BatonListener listener, Consumer<BatonListener> event) {
        try {
            event.accept(listener);
        } catch (Throwable failure) {
            LOG.error("A BatonListener threw an exception, which Baton ignores.", failure);
        }
    }
}
