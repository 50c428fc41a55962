package dev.baton;

import dev.baton.inspect.Inspector;
import dev.baton.internal.Connector;
import dev.baton.internal.runtime.Settings;
import dev.baton.spi.AcquireHook;
import dev.baton.spi.StoreFactory;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link Baton}. Only the store is required. */
public final class BatonBuilder {
    private static final Duration DAY = Duration.ofDays(1);

    private @Nullable StoreFactory store;
    private String namespace = "default";
    private @Nullable String application;
    private Duration lease = Duration.ofSeconds(10);
    private Duration requestTimeout = Duration.ofSeconds(2);
    private Duration shutdownGrace = Duration.ofSeconds(10);
    private Duration latchRetention = DAY;
    private final List<BatonListener> listeners = new ArrayList<>();
    private @Nullable Executor executor;
    private AcquireHook hook = new AcquireHook() {};

    BatonBuilder() {}

    /** Chooses the store by its URI, such as {@code redis://127.0.0.1:6379} or a JDBC URL. */
    public BatonBuilder store(String uri) {
        return store(Connector.storeAt(uri));
    }

    /** Chooses a store built on a client that the application already has, and that Baton leaves open. */
    public BatonBuilder store(StoreFactory store) {
        this.store = Objects.requireNonNull(store, "store");
        return this;
    }

    /**
     * Keeps these locks apart from others in the same store. It has 1 to 64 letters, digits, dots, dashes and
     * underscores, starts with a letter or digit, and ignores case. The default is {@code default}.
     */
    public BatonBuilder namespace(String namespace) {
        String clean = namespace.strip().toLowerCase(Locale.ROOT);
        if (!clean.matches("[a-z0-9][a-z0-9._-]{0,63}")) {
            throw new IllegalArgumentException(
                    "A namespace has 1 to 64 letters, digits, dots, dashes and underscores, and starts with a letter or digit");
        }
        this.namespace = clean;
        return this;
    }

    /** Sets the name under which operators see this application. The default is the main class or jar. */
    public BatonBuilder application(String application) {
        this.application = application.strip();
        return this;
    }

    /** Sets how long the locks of a dead process last: from 1 s to a day, and 10 s by default. It does not limit a hold. */
    public BatonBuilder lease(Duration lease) {
        this.lease = within("lease", lease, Duration.ofSeconds(1), DAY);
        return this;
    }

    /** Sets how long one request to the store may take: 2 s by default. */
    public BatonBuilder requestTimeout(Duration requestTimeout) {
        this.requestTimeout = within("request timeout", requestTimeout, Duration.ofMillis(10), DAY);
        return this;
    }

    /** Sets how long {@link Baton#close()} waits for holders to finish: 10 s by default. */
    public BatonBuilder shutdownGrace(Duration shutdownGrace) {
        this.shutdownGrace = within("shutdown grace", shutdownGrace, Duration.ZERO, Durations.FOREVER);
        return this;
    }

    /** Sets how long a latch stays open for latecomers after it reaches zero: a day by default. */
    public BatonBuilder latchRetention(Duration latchRetention) {
        this.latchRetention = within("latch retention", latchRetention, Duration.ofSeconds(1), Durations.FOREVER);
        return this;
    }

    /** Adds a listener for events. */
    public BatonBuilder listener(BatonListener listener) {
        listeners.add(Objects.requireNonNull(listener, "listener"));
        return this;
    }

    /**
     * Sets the executor that completes the futures of asynchronous calls, and so runs their continuations and the bodies
     * of {@code callAsync}. By default Baton uses threads of its own, and adds more when some are blocked. Renewals and
     * loss callbacks never depend on this executor. A task that it rejects runs on one of Baton's threads.
     */
    public BatonBuilder executor(Executor executor) {
        this.executor = Objects.requireNonNull(executor, "executor");
        return this;
    }

    /** Lets a framework refuse or prolong holds, as the Spring starter does for transactions. */
    public BatonBuilder acquireHook(AcquireHook hook) {
        this.hook = Objects.requireNonNull(hook, "hook");
        return this;
    }

    /**
     * Connects, and sets the store up on first use. If the store may not grant yet, this waits until it may.
     *
     * @throws StoreUnavailableException if the store cannot be reached or used
     */
    public Baton connect() {
        return Connector.connect(requireStore(), settings());
    }

    /**
     * Connects for inspection only. This sets nothing up in the store, and does not wait until the store may grant.
     *
     * @throws StoreUnavailableException if the store cannot be reached or used
     */
    public Inspector inspect() {
        return Connector.inspect(requireStore(), settings());
    }

    private StoreFactory requireStore() {
        if (store == null) {
            throw new IllegalStateException("No store is set: call store(uri) first");
        }
        return store;
    }

    private Settings settings() {
        return new Settings(
                namespace,
                application,
                lease,
                requestTimeout,
                shutdownGrace,
                latchRetention,
                List.copyOf(listeners),
                hook,
                executor);
    }

    private static Duration within(String what, Duration value, Duration least, Duration most) {
        Duration capped = Durations.cap(value);
        if (value.compareTo(least) < 0) {
            throw new IllegalArgumentException("The " + what + " must be at least " + Durations.format(least)
                    + ", but is " + Durations.format(value));
        }
        if (capped.compareTo(most) > 0) {
            throw new IllegalArgumentException("The " + what + " must be at most " + Durations.format(most)
                    + ", but is " + Durations.format(value));
        }
        return capped;
    }
}
