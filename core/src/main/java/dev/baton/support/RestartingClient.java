package dev.baton.support;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Keeps a client that is built on the JDK's HTTP client working. That has one selector thread, which an {@link
 * OutOfMemoryError} ends for good, even if another part of the application filled the heap. The client is then replaced.
 * The JDK shows the state of that thread in no other way than through the thread itself.
 *
 * @param <T> the client
 */
public final class RestartingClient<T> implements Supplier<T>, AutoCloseable {
    private final Supplier<T> create;
    private final Consumer<T> close;
    private T client;
    /** Has the client's selector thread, and any that the application has started at the same moment. */
    private List<Thread> selectors;

    /** Creates the first client. */
    public RestartingClient(Supplier<T> create, Consumer<T> close) {
        this.create = create;
        this.close = close;
        List<Thread> earlier = selectorThreads(List.of());
        client = create.get();
        selectors = selectorThreads(earlier);
    }

    /** Returns a client whose selector thread is running. */
    @Override
    public synchronized T get() {
        if (!selectors.stream().allMatch(Thread::isAlive)) {
            T broken = client;
            List<Thread> earlier = selectorThreads(List.of());
            client = create.get();
            selectors = selectorThreads(earlier);
            close.accept(broken);
        }
        return client;
    }

    private static List<Thread> selectorThreads(List<Thread> except) {
        Thread[] threads = new Thread[2 * Thread.activeCount() + 100];
        Thread.enumerate(threads);
        return Arrays.stream(threads)
                .filter(Objects::nonNull)
                .filter(thread ->
                        thread.getName().matches("HttpClient-\\d+-SelectorManager") && !except.contains(thread))
                .toList();
    }

    /** Closes the client, which is never replaced after that. */
    @Override
    public synchronized void close() {
        selectors = List.of();
        close.accept(client);
    }
}
