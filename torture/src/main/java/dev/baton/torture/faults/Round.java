package dev.baton.torture.faults;

import dev.baton.testkit.Link;
import dev.baton.testkit.servers.Server;
import dev.baton.testkit.servers.Topology;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One set of faults, from their injection until they are healed together. */
public final class Round {
    final WorkerSlot victim;
    final Duration lease;
    final Random random;

    private final Deque<Runnable> repairs = new ArrayDeque<>();
    private Object target = "";

    Round(WorkerSlot victim, Duration lease, Random random) {
        this.victim = victim;
        this.lease = lease;
        this.random = random;
    }

    <T> T any(List<T> choices) {
        return shuffled(choices).get(0);
    }

    <T> List<T> shuffled(List<T> choices) {
        List<T> order = new ArrayList<>(choices);
        Collections.shuffle(order, random);
        return order;
    }

    /** Chooses a server when first asked, so that both steps of a fault mean the same one. */
    <S extends Server> S target(Class<S> type, Supplier<S> choose) {
        if (!type.isInstance(target)) {
            target = choose.get();
        }
        return type.cast(target);
    }

    void onHeal(Runnable repair) {
        repairs.push(repair);
    }

    void disrupt(Link link, Consumer<Link> fault) {
        fault.accept(link);
        onHeal(link::heal);
    }

    /** Repeats a brief fault until the round is healed. */
    void disruptRepeatedly(Link link, Consumer<Link> fault) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        timer.scheduleWithFixedDelay(() -> fault.accept(link), 0, 150 + random.nextInt(500), TimeUnit.MILLISECONDS);
        onHeal(() -> {
            // Runs on the timer's thread, so that no fault can come after it.
            CompletableFuture.runAsync(timer::shutdown, timer).join();
            link.heal();
        });
    }

    /** Disrupts the victim's route to every server but one. */
    void confineVictimTo(Server only, Topology topology, Consumer<Link> fault) {
        topology.servers().stream()
                .filter(server -> !server.equals(only))
                .forEach(server -> disrupt(victim.route().to(server), fault));
    }

    void freeze(Server server) {
        server.freeze();
        onHeal(server::thaw);
    }

    /** Kills a server, which comes back with what it had on disk. */
    void kill(Server server) {
        server.kill();
        onHeal(server::restart);
    }

    /** Lets a part of a lease go by. */
    void pause(double leases) {
        try {
            TimeUnit.NANOSECONDS.sleep((long) (lease.toNanos() * leases));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The run was interrupted", e);
        }
    }

    void heal() {
        while (!repairs.isEmpty()) {
            repairs.pop().run();
        }
    }
}
