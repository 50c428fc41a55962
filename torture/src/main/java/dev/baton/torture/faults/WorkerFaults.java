package dev.baton.torture.faults;

import dev.baton.testkit.Direction;
import dev.baton.testkit.Link;
import dev.baton.testkit.servers.Server;
import dev.baton.torture.worker.WorkerCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What can happen to one worker, or to its route to the store. */
final class WorkerFaults {
    private WorkerFaults() {}

    /** Faults for the worker that keeps its holds through the round. */
    static List<Fault> severe(StoreKind kind, List<? extends Server> servers) {
        List<Fault> faults = new ArrayList<>();
        faults.add(Fault.of("kill-worker", round -> {
            round.victim.kill();
            round.onHeal(round.victim::start);
        }));
        faults.add(Fault.of("freeze-worker", round -> {
            round.victim.process().freeze();
            round.onHeal(round.victim.process()::thaw);
        }));
        faults.add(Fault.of("heap-pressure", round -> {
            round.victim.send(WorkerCommand.FILL_HEAP, String.valueOf(round.lease.toMillis() / 2));
            round.pause(0.7);
        }));
        if (!kind.isEmbedded()) {
            faults.add(onRoute("partition", Link::stall));
            faults.add(onRoute("stall-requests", route -> route.stall(Direction.REQUESTS)));
            faults.add(onRoute("stall-replies", route -> route.stall(Direction.REPLIES)));
            faults.add(onRoute("drop-replies", Link::swallowReplies));
            faults.add(onRoute("refuse", Link::refuse));
            faults.add(Fault.of("late-requests", WorkerFaults::deliverRequestsLate));
        }
        if (servers.size() > 1) {
            faults.add(Fault.of(
                    "partial-partition",
                    round -> round.shuffled(servers).stream()
                            .limit(1L + round.random.nextInt(servers.size() - 1))
                            .forEach(
                                    server -> round.disrupt(round.victim.route().to(server), Link::stall))));
        }
        return faults;
    }

    /** Faults that must cost the victim no hold. They come alone, so that nothing else can explain a loss. */
    static List<Fault> blocking() {
        return List.of(
                Fault.of("block-listener", round -> round.victim.send(WorkerCommand.BLOCK_LISTENER, ""))
                        .alone(),
                Fault.of("block-log", round -> round.victim.send(WorkerCommand.BLOCK_LOG, ""))
                        .alone());
    }

    /** Faults that a worker should be able to work through, for one of those that compete with the victim. */
    static List<Fault> mild(StoreKind kind) {
        List<Fault> faults = new ArrayList<>();
        faults.add(Fault.of("interrupts", round -> round.victim.send(WorkerCommand.INTERRUPT, "")));
        if (!kind.isEmbedded()) {
            faults.add(Fault.of("clock-jump", round -> round.victim.skewClock(round.random)));
            faults.add(Fault.of(
                    "lose-replies", round -> round.disruptRepeatedly(round.victim.route(), Link::cutAtNextReply)));
            faults.add(
                    Fault.of("reset-connections", round -> round.disruptRepeatedly(round.victim.route(), Link::cut)));
            faults.add(Fault.of("delay-replies", round -> {
                Duration delay = round.lease.dividedBy(2L + round.random.nextInt(30));
                round.disrupt(round.victim.route(), route -> route.delay(Direction.REPLIES, delay));
            }));
        }
        return faults;
    }

    private static Fault onRoute(String name, Consumer<Link> fault) {
        return Fault.of(name, round -> round.disrupt(round.victim.route(), fault));
    }

    /** The worker reconnects and goes on; what it sent before arrives at the healing, long after it was given up. */
    private static void deliverRequestsLate(Round round) {
        round.disrupt(round.victim.route(), route -> route.stallOpenConnections(Direction.REQUESTS));
        round.pause(0.1);
        round.victim.route().cutClientSide();
    }
}
