package dev.baton.spring.autoconfigure;

import dev.baton.Baton;
import dev.baton.BatonListener;
import dev.baton.LockKind;
import dev.baton.LossReason;
import dev.baton.StoreException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Inspector;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.ObjectProvider;

/** The meters. They all exist from the start, so that the first loss shows as an increase. No tag has a lock's name. */
final class BatonMetrics implements BatonListener, MeterBinder {
    /** The Baton is built before the application's registry, which may itself depend on beans that use locks. */
    private final CompositeMeterRegistry meters = new CompositeMeterRegistry();

    private final ObjectProvider<Baton> baton;
    private final Function<LockKind, Timer> waits =
            timers("baton.lock.wait", "Time until a lock was granted or the wait ran out");
    private final Function<LockKind, Timer> holds = timers("baton.lock.hold", "Time until a hold was released or lost");
    private final Function<LockKind, Counter> timeouts = each(
            LockKind.values(),
            kind -> Counter.builder("baton.lock.timeouts")
                    .description("Calls that gave up because someone else had the lock")
                    .tag("kind", kind)
                    .register(meters));
    private final Function<LossReason, Counter> losses = each(
            LossReason.values(),
            reason -> Counter.builder("baton.lock.losses")
                    .description("Holds that ended before they were released")
                    .tag("reason", reason)
                    .register(meters));
    private final Counter storeErrors = Counter.builder("baton.store.errors")
            .description("Requests to the lock store that failed or went unanswered")
            .register(meters);
    private final DistributionSummary batchSizes = DistributionSummary.builder("baton.batch.size")
            .description("Items that a batcher passed to one run of its body")
            .register(meters);
    private final Timer succeededBatches = batchTimer("succeeded");
    private final Timer failedBatches = batchTimer("failed");

    /** The Baton is looked up late, because it is built with this listener. */
    BatonMetrics(ObjectProvider<Baton> baton) {
        this.baton = baton;
    }

    private Timer batchTimer(String outcome) {
        return Timer.builder("baton.batch.run")
                .description("Time that a batcher's body took")
                .tag("outcome", outcome)
                .register(meters);
    }

    /** Asks the store, each time the metrics are read. */
    private double pausedMillis() {
        try (Inspector inspector = baton.getObject().inspector()) {
            return (double) inspector.status().pausedFor().toMillis();
        } catch (StoreException | IllegalStateException | BeansException unknown) {
            return Double.NaN;
        }
    }

    private Function<LockKind, Timer> timers(String name, String description) {
        return each(
                LockKind.values(),
                kind -> Timer.builder(name)
                        .description(description)
                        .tag("kind", kind)
                        .register(meters));
    }

    private static <E extends Enum<E>, M> Function<E, M> each(E[] values, Function<String, M> meter) {
        Map<E, M> byValue = new HashMap<>();
        for (E value : values) {
            byValue.put(value, meter.apply(value.name().toLowerCase(Locale.ROOT)));
        }
        return value -> Objects.requireNonNull(byValue.get(value));
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        meters.add(registry);
        TimeGauge.builder("baton.store.pause", this, TimeUnit.MILLISECONDS, BatonMetrics::pausedMillis)
                .description("Least time until the store grants locks again, or zero while it grants them")
                .register(registry);
    }

    @Override
    public void acquired(String name, LockKind kind, Duration waited) {
        waits.apply(kind).record(waited);
    }

    @Override
    public void timedOut(String name, LockKind kind, Duration waited) {
        waits.apply(kind).record(waited);
        timeouts.apply(kind).increment();
    }

    @Override
    public void released(String name, LockKind kind, Duration held) {
        holds.apply(kind).record(held);
    }

    @Override
    public void lost(String name, LockKind kind, Duration held, LossReason reason) {
        holds.apply(kind).record(held);
        losses.apply(reason).increment();
    }

    @Override
    public void batchRan(String name, int size, Duration took, boolean failed) {
        batchSizes.record(size);
        (failed ? failedBatches : succeededBatches).record(took);
    }

    @Override
    public void storeFailed(StoreUnavailableException failure) {
        storeErrors.increment();
    }
}
