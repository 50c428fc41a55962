package dev.baton.torture;

import dev.baton.support.Durations;
import dev.baton.torture.check.Rule;
import dev.baton.torture.faults.StoreKind;
import dev.baton.torture.worker.Sabotage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;

/**
 * What one run is to do.
 *
 * @param length for how long new rounds of faults begin
 * @param faults the names of the only faults to inject, or none for all
 * @param output the directory for the history, the timeline and the workers' logs
 */
record Settings(
        StoreKind store,
        long seed,
        Duration length,
        Duration lease,
        int workers,
        Set<String> faults,
        Sabotage sabotage,
        Path output) {

    /** Tells whether breaking this rule ends the run. Sabotage can break others first, which shows less. */
    boolean endsAt(Rule broken) {
        return switch (sabotage) {
            case NONE -> true;
            case PLAIN_LOCK, NO_GUARD -> broken == Rule.EXCLUSION;
            case NO_FENCE -> broken == Rule.WRITES;
        };
    }

    /** Makes Redis's guard as long as the lease, as it is by default, and lifts the rate limit on Kubernetes. */
    String withOptions(String uri) {
        if (store == StoreKind.KUBERNETES) {
            return uri + "&qps=2000";
        }
        if (!store.isRedis()) {
            return uri;
        }
        String option = sabotage == Sabotage.NO_GUARD ? "unsafe-no-guard=true" : "guard=" + Durations.format(lease);
        return uri.replaceFirst("#|$", "?" + option + "$0");
    }
}
