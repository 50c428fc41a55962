package dev.baton.benchmarks;

import dev.baton.benchmarks.report.Result;
import dev.baton.benchmarks.report.Score;
import dev.baton.testservers.redis.RedisServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the contenders of a workload in turns, so that other load on the machine affects all of them alike. */
final class Comparison {
    private final RunningStore store;
    private final Schedule schedule;
    private final Set<Contender> warm = EnumSet.noneOf(Contender.class);
    private @Nullable Result skewed;

    /** A contender lost an update, let too many in, or threw. */
    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Failure(String message, Throwable cause) {
            super(message, cause);
        }
    }

    Comparison(RunningStore store, Schedule schedule) {
        this.store = store;
        this.schedule = schedule;
    }

    Result run(Workload workload, List<Contender> contenders) {
        double arrivalsPerSecond = workload.load() > 0 ? workload.load() * capacity(contenders) : 0;
        store.delayCommits(workload.hasSlowCommits());
        List<Measurement> measurements = new ArrayList<>();
        try (RedisServer data = RedisServer.start()) {
            try {
                for (Contender contender : contenders) {
                    measurements.add(new Measurement(store, data, workload, contender, arrivalsPerSecond));
                }
                for (Measurement measurement : measurements) {
                    boolean cold = warm.add(measurement.contender);
                    measurement.warmUp(schedule.warmUp(cold || workload == Workload.PROCESSES));
                }
                List<Measurement> order = new ArrayList<>(measurements);
                for (int round = 0; round < schedule.rounds; round++) {
                    order.forEach(measurement -> measurement.measure(schedule.round(workload)));
                    Collections.rotate(order, 1);
                }
            } finally {
                measurements.forEach(Measurement::close);
            }
        }
        List<Score> scores = measurements.stream().map(Measurement::score).toList();
        Result result = new Result(
                store.kind.title,
                workload.toString(),
                Conditions.describe(store, schedule),
                store.operationUnit(),
                scores);
        if (workload == Workload.SKEWED) {
            skewed = result;
        }
        return result;
    }

    /** Returns the fastest peer's rate on skewed names, or the first contender's if no peer was chosen. */
    private double capacity(List<Contender> contenders) {
        Result result = skewed == null ? run(Workload.SKEWED, contenders) : skewed;
        return result.fastestPeer().orElse(result.scores().get(0)).median();
    }
}
