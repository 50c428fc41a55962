package dev.baton.torture.faults;

import dev.baton.testkit.servers.Route;
import dev.baton.testkit.servers.Topology;
import dev.baton.torture.worker.Plan;
import dev.baton.torture.worker.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;

/** The workers of a run. */
public final class WorkerGroup implements AutoCloseable {
    private final Plan common;
    private final List<WorkerSlot> slots = new ArrayList<>();

    /**
     * Sets up the slots, and starts no worker yet.
     *
     * @param common the part of the plan that is the same for all
     * @param withOptions adds the store's options to a URI
     */
    public WorkerGroup(StoreKind kind, Topology store, Plan common, UnaryOperator<String> withOptions, Path logs) {
        this.common = common;
        Random random = new Random(common.seed());
        for (int i = 0; i < common.slots(); i++) {
            int number = i;
            SkewedClock clock = kind.isEmbedded() ? null : new SkewedClock();
            Route route = store.route();
            String uri = withOptions.apply(route.uri());
            WorkerSlot slot =
                    new WorkerSlot((char) ('A' + i), route, clock, worker -> common.assign(worker, number, uri), logs);
            slot.skewClock(random);
            slots.add(slot);
        }
    }

    public void start() {
        slots.forEach(WorkerSlot::start);
    }

    public List<WorkerSlot> slots() {
        return slots;
    }

    Duration lease() {
        return Duration.ofMillis(common.leaseMillis());
    }

    List<String> names() {
        return Workload.names(common.ordered(), common.sabotage());
    }

    @Override
    public void close() {
        slots.forEach(WorkerSlot::close);
    }
}
