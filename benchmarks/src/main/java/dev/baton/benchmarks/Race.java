package dev.baton.benchmarks;

import dev.baton.benchmarks.report.Result;
import dev.baton.benchmarks.report.Score;
import dev.baton.testservers.redis.RedisServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Runs the contenders of a workload in turns, so that whatever else the machine does falls on all of them alike. */
final class Race {
    private final Site site;
    private final Schedule schedule;
    private final Set<Contender> warm = EnumSet.noneOf(Contender.class);

    /** A contender lost an update, let too many in, or threw. */
    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Failure(String message, Throwable cause) {
            super(message, cause);
        }
    }

    Race(Site site, Schedule schedule) {
        this.site = site;
        this.schedule = schedule;
    }

    Result run(Workload workload, List<Contender> contenders) {
        List<Entrant> entrants = new ArrayList<>();
        try (RedisServer data = RedisServer.start()) {
            try {
                for (Contender contender : contenders) {
                    entrants.add(new Entrant(site, data, workload, contender));
                }
                for (Entrant entrant : entrants) {
                    boolean cold = warm.add(entrant.contender);
                    entrant.warmUp(schedule.warmUp(cold || workload == Workload.PROCESSES));
                }
                List<Entrant> order = new ArrayList<>(entrants);
                for (int round = 0; round < schedule.rounds; round++) {
                    order.forEach(entrant -> entrant.measure(schedule.round(workload)));
                    Collections.rotate(order, 1);
                }
            } finally {
                entrants.forEach(Entrant::close);
            }
        }
        List<Score> scores = entrants.stream().map(Entrant::score).toList();
        return new Result(
                site.backend.title,
                workload.toString(),
                Conditions.describe(site, schedule),
                site.operationUnit(),
                scores);
    }
}
