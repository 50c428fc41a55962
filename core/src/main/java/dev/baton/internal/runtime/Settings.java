package dev.baton.internal.runtime;

import dev.baton.BatonListener;
import dev.baton.spi.AcquireHook;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The values that the builder has checked. */
public record Settings(
        String namespace,
        @Nullable String application,
        Duration lease,
        Duration requestTimeout,
        Duration shutdownGrace,
        Duration latchRetention,
        List<BatonListener> listeners,
        AcquireHook hook,
        @Nullable Executor executor) {}
