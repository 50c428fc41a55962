package dev.baton.benchmarks;

import dev.baton.benchmarks.locks.SpringIntegrationLocks;
import dev.baton.benchmarks.report.Score;
import dev.baton.testkit.FaultProxy;
import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Route;
import dev.baton.testkit.servers.Server;
import dev.baton.testservers.redis.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** One contender in one workload: its clients, its way to the store, and its rounds so far. */
final class Entrant implements AutoCloseable {
    final Contender contender;

    private final Site site;
    private final RedisServer data;
    private final Workload workload;
    private final Route route;
    private final Team team;
    private final List<Double> rates = new ArrayList<>();
    private final Tally total = new Tally();
    private long storeOperations;

    Entrant(Site site, RedisServer data, Workload workload, Contender contender) {
        this.site = site;
        this.data = data;
        this.workload = workload;
        this.contender = contender;
        route = site.topology.route();
        team = orFail(this::connect);
    }

    private Team connect() {
        String uri = workload == Workload.FAR ? route.uri() : site.topology.uri();
        Server first = site.topology.servers().get(0);
        FaultProxy toFirst = route.to(first);
        if (contender == Contender.SILENT_NODE) {
            uri = uri.replace(first.address(), Ports.HOST + ":" + toFirst.port());
        }
        if (contender.isBaton()) {
            uri = site.forBaton(uri);
        }
        if (contender == Contender.SPRING && site.backend.isSql()) {
            SpringIntegrationLocks.createTable(uri);
        }
        Team connected = workload == Workload.PROCESSES
                ? new ProcessTeam(contender, uri, data.uri())
                : new ThreadTeam(workload, workload.clients, contender, uri, data.uri());
        route.delay(Workload.FAR_DELAY);
        if (contender == Contender.SILENT_NODE) {
            toFirst.stall();
        }
        return connected;
    }

    void warmUp(Duration length) {
        orFail(() -> checked(team, length, data));
    }

    void measure(Duration length) {
        long before = site.operations();
        Tally round = orFail(() -> checked(team, length, data));
        storeOperations += site.operations() - before;
        rates.add(round.inTime * 1000.0 / length.toMillis());
        total.add(round);
    }

    /** Runs a round, and checks that the shared counter has every update that was made to it. */
    static Tally checked(Team team, Duration length, RedisServer data) {
        data.call("SET", Work.COUNTER, "0");
        Tally round = team.run(length);
        long counted = Long.parseLong(data.call("GET", Work.COUNTER));
        if (counted != round.updates) {
            throw new IllegalStateException((round.updates - counted) + " of " + round.updates + " updates were lost");
        }
        return round;
    }

    Score score() {
        return new Score(
                contender.title,
                rates,
                total.waits.getValueAtPercentile(99) / 1e6,
                total.waits.getMaxValue() / 1e6,
                contender == Contender.LIMIT ? 0 : (double) storeOperations / total.waits.getTotalCount());
    }

    private <T> T orFail(Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            throw new Race.Failure(contender.title + " failed " + workload + " on " + site.backend.title, e);
        }
    }

    @Override
    public void close() {
        route.heal();
        team.close();
        route.close();
    }
}
