package dev.baton.benchmarks;

import java.time.Duration;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** How long each contender runs each workload. */
final class Schedule {
    private static final int MAX_SECONDS = 600;

    @Option(names = "--rounds", paramLabel = "N", description = "Measured rounds (${DEFAULT-VALUE}).")
    int rounds = 5;

    @Option(names = "--seconds", paramLabel = "S", description = "The length of a round (${DEFAULT-VALUE}).")
    private double seconds = 1.5;

    @Option(
            names = "--warm-up",
            paramLabel = "S",
            description = "Unmeasured seconds before a contender's first workload on a store (${DEFAULT-VALUE}). "
                    + "Later workloads get a quarter of it.")
    private double warmUp = 8;

    void check(CommandSpec spec) {
        boolean valid =
                rounds >= 1 && seconds >= 0.01 && seconds <= MAX_SECONDS && warmUp >= 0 && warmUp <= MAX_SECONDS;
        if (!valid) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--rounds must be at least 1, --seconds from 0.01 to %d, and --warm-up from 0 to %<d"
                            .formatted(MAX_SECONDS));
        }
    }

    Duration round() {
        return Duration.ofMillis(Math.round(seconds * 1000));
    }

    /** Serving 30 clients once can take half a second, so a short round would mostly measure its own start and end. */
    Duration round(Workload workload) {
        return round().multipliedBy(workload == Workload.HOT_30 ? 2 : 1);
    }

    Duration warmUp(boolean cold) {
        return Duration.ofMillis(Math.round(warmUp * 1000)).dividedBy(cold ? 1 : 4);
    }
}
