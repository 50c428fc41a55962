package dev.baton.internal.inspect;

import dev.baton.inspect.Finding;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.Settings;
import dev.baton.spi.StoreStatus;
import dev.baton.support.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The checks that apply to every store, followed by the store's own. */
final class Diagnostics {
    private static final int SAMPLES = 5;
    private static final Duration TOLERABLE_SKEW = Duration.ofSeconds(5);

    private Diagnostics() {}

    static List<Finding> of(Engine engine) {
        long roundTrip = Long.MAX_VALUE;
        Duration ahead = Duration.ZERO;
        for (int i = 0; i < SAMPLES; i++) {
            Moment sent = engine.scheduler().now();
            Instant storeTime = engine.calls().once(engine.store()::time);
            long took = engine.scheduler().now().since(sent);
            if (took < roundTrip) {
                roundTrip = took;
                ahead = Duration.between(Instant.ofEpochMilli(sent.wallMillis()).plusNanos(took / 2), storeTime);
            }
        }
        StoreStatus status = engine.calls().once(engine.store()::status);
        List<Finding> findings = new ArrayList<>(List.of(Finding.ok("location", status.location())));
        if (!status.pausedFor().isZero()) {
            findings.add(Finding.warning(
                    "pause",
                    "the store grants no locks for at least another " + Durations.format(status.pausedFor()),
                    "Wait. A store that is new, or may have lost data, pauses until all earlier holds have run out."));
        }
        findings.add(roundTrip(roundTrip, engine.settings()));
        findings.add(clock(ahead));
        findings.addAll(engine.calls().once(engine.store()::diagnose));
        return List.copyOf(findings);
    }

    private static Finding roundTrip(long nanos, Settings settings) {
        String detail = String.format(Locale.ROOT, "%.2f ms, the best of %d", nanos / 1e6, SAMPLES);
        long tightest =
                Math.min(settings.lease().toNanos(), settings.requestTimeout().toNanos());
        return nanos < tightest / 8
                ? Finding.ok("round trip", detail)
                : Finding.warning(
                        "round trip", detail, "Use a nearer store, or raise the lease and the request timeout.");
    }

    private static Finding clock(Duration ahead) {
        String detail = "the store is " + Durations.format(ahead.abs()) + (ahead.isNegative() ? " behind" : " ahead of")
                + " this machine";
        return ahead.abs().compareTo(TOLERABLE_SKEW) <= 0
                ? Finding.ok("clock", detail)
                : Finding.warning(
                        "clock",
                        detail,
                        "Locks do not depend on this machine's clock, but job schedules do. Synchronise both clocks"
                                + " gradually, because a forward jump of the store's clock ends leases early.");
    }
}
