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

/** One contender in one workload: its clients, its route to the store, and its rounds so far. */
final class Measurement implements AutoCloseable {
    final Contender contender;

    private final RunningStore store;
    private final RedisServer data;
    private final Workload workload;
    private final double arrivalsPerSecond;
    private final Route route;
    private final Clients clients;
    private final List<Double> rates = new ArrayList<>();
    private final Counts total = new Counts();
    private long storeOperations;

    Measurement(
            RunningStore store, RedisServer data, Workload workload, Contender contender, double arrivalsPerSecond) {
        this.arrivalsPerSecond = arrivalsPerSecond;
        this.store = store;
        this.data = data;
        this.workload = workload;
        this.contender = contender;
        route = store.topology.route();
        clients = orFail(this::connect);
    }

    private Clients connect() {
        String uri = workload.isFar() ? route.uri() : store.topology.uri();
        Server first = store.topology.servers().get(0);
        FaultProxy toFirst = route.to(first);
        if (contender == Contender.SILENT_NODE) {
            uri = uri.replace(first.address(), Ports.HOST + ":" + toFirst.port());
        }
        if (contender.role == Score.Role.BATON) {
            uri = store.forBaton(uri);
        }
        if (contender == Contender.SPRING && store.kind.isSql()) {
            SpringIntegrationLocks.createTable(uri);
        }
        String target = uri;
        Clients connected = workload == Workload.PROCESSES
                ? new ProcessClients(contender, uri, data.uri())
                : new LocalClients(
                        workload, workload.clients, contender.toString(), () -> contender.connect(target), data.uri());
        route.delay(Workload.FAR_DELAY);
        if (contender == Contender.SILENT_NODE) {
            toFirst.stall();
        }
        return connected;
    }

    void warmUp(Duration length) {
        orFail(() -> checked(clients, length, arrivalsPerSecond, data));
    }

    void measure(Duration length) {
        long before = store.operations();
        Counts round = orFail(() -> checked(clients, length, arrivalsPerSecond, data));
        storeOperations += store.operations() - before;
        rates.add(round.inTime * 1000.0 / length.toMillis());
        total.add(round);
    }

    /** Runs a round, and checks that the shared counter has every update that was made to it. */
    static Counts checked(Clients clients, Duration length, double arrivalsPerSecond, RedisServer data) {
        data.call("SET", CriticalSection.COUNTER, "0");
        Counts round = clients.run(length, arrivalsPerSecond);
        long counted = Long.parseLong(data.call("GET", CriticalSection.COUNTER));
        if (counted != round.updates) {
            throw new IllegalStateException((round.updates - counted) + " of " + round.updates + " updates were lost");
        }
        return round;
    }

    Score score() {
        return new Score(
                contender.title,
                contender.role,
                rates,
                total.waits.getValueAtPercentile(50) / 1e6,
                total.waits.getValueAtPercentile(99) / 1e6,
                total.waits.getMaxValue() / 1e6,
                contender.role == Score.Role.BASELINE ? 0 : (double) storeOperations / total.waits.getTotalCount());
    }

    private <T> T orFail(Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            throw new Comparison.Failure(contender.title + " failed " + workload + " on " + store.kind.title, e);
        }
    }

    @Override
    public void close() {
        route.heal();
        clients.close();
        route.close();
    }
}
