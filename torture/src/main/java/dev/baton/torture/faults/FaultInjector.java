package dev.baton.torture.faults;

import dev.baton.testkit.Poll;
import dev.baton.torture.history.Event.Healed;
import dev.baton.torture.history.Event.Injected;
import dev.baton.torture.history.Event.KeepingHold;
import dev.baton.torture.history.Journal;
import dev.baton.torture.worker.WorkerCommand;
import dev.baton.torture.worker.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Injects the faults that a seed stands for. In each round one worker keeps its holds and gets a severe fault, a second
 * gets a mild one, and usually the servers get one too. The seed fixes the faults, their targets and their lengths, but not the timing of
 * threads.
 */
public final class FaultInjector {
    private final Servers servers;
    private final List<WorkerSlot> slots;
    private final Journal journal;
    private final Duration lease;
    private final List<String> names;
    private final Random random;
    private final FaultSequence severeFaults;
    private final FaultSequence mildFaults;
    private final FaultSequence blockingFaults;
    private final FaultSequence serverFaults;
    private int rounds;

    /**
     * Prepares the schedule.
     *
     * @param only the names of the faults to use, or none for all
     * @throws UnknownFaultException if this store has no fault of one of those names
     */
    public FaultInjector(
            StoreKind kind, Servers servers, WorkerGroup workers, Journal journal, long seed, Set<String> only) {
        this.servers = servers;
        this.journal = journal;
        slots = workers.slots();
        lease = workers.lease();
        names = workers.names();
        // Neighbouring seeds would give Random nearly the same first choices.
        random = new Random(new SplittableRandom(seed).nextLong());
        List<Fault> severe = WorkerFaults.severe(kind, servers.store().servers());
        List<Fault> mild = WorkerFaults.mild(kind);
        List<String> known = Stream.of(severe, mild, WorkerFaults.blocking(), servers.faults())
                .flatMap(List::stream)
                .map(Fault::name)
                .toList();
        if (!known.containsAll(only)) {
            throw new UnknownFaultException("The faults of " + kind + " are " + String.join(", ", known));
        }
        severeFaults = sequence(severe, only);
        mildFaults = sequence(mild, only);
        blockingFaults = sequence(WorkerFaults.blocking(), only);
        serverFaults = sequence(servers.faults(), only);
    }

    private FaultSequence sequence(List<Fault> faults, Set<String> only) {
        return new FaultSequence(
                faults.stream()
                        .filter(fault -> only.isEmpty() || only.contains(fault.name()))
                        .toList(),
                random);
    }

    /** Injects the next faults, lets them last, and heals them. */
    public Healed runRound() {
        int number = rounds++;
        int victim = random.nextInt(slots.size());
        Round main = round(victim);
        Round side = round(victim + 1);
        // Every third round spares the servers, so that the others can take over from the victim at once.
        Optional<Fault> onServers = number % 3 == 2 ? Optional.empty() : serverFaults.next();
        Optional<Fault> blocking = onServers.isEmpty() && (number % 6 == 5 || severeFaults.isEmpty())
                ? blockingFaults.next()
                : Optional.empty();
        boolean solo = onServers.or(() -> blocking).map(Fault::solo).orElse(false);
        Optional<Fault> onVictim = solo ? blocking : severeFaults.next();
        Optional<Fault> onBystander = mildFaults.next();
        // A long fault outlasts the lease and any pause that the store makes. A short one should often be survived.
        double leases = solo || number % 2 == 0 ? 1.3 + 1.2 * random.nextDouble() : 0.1 + 0.6 * random.nextDouble();

        onServers.ifPresent(fault -> fault.prepare().accept(main));
        makeVictimHold(main);
        onBystander.ifPresent(fault -> inject(fault, side, side.victim.worker()));
        onVictim.ifPresent(fault -> inject(fault, main, main.victim.worker()));
        onServers.ifPresent(fault -> inject(fault, main, "servers"));
        main.pause(leases);

        main.heal();
        side.heal();
        slots.forEach(slot -> slot.send(WorkerCommand.RESUME, ""));
        servers.awaitHealthy().run();
        return declareHealed();
    }

    /** Records that nothing is wrong now, which obliges the workers to make progress. */
    public Healed declareHealed() {
        Healed healed =
                new Healed(journal.now(), slots.stream().map(WorkerSlot::worker).toList());
        journal.append(healed);
        return healed;
    }

    private Round round(int slot) {
        return new Round(slots.get(slot % slots.size()), lease, new Random(random.nextLong()));
    }

    /** Holds are brief, so a fault at a random moment would seldom find one. */
    private void makeVictimHold(Round round) {
        long start = journal.now();
        Set<String> wanted = new TreeSet<>(List.of(Workload.LEDGER, round.any(names), round.any(names)));
        wanted.forEach(name -> round.victim.send(WorkerCommand.KEEP_HOLD, name));
        Poll.within(
                lease.dividedBy(2),
                () -> journal.since(start).all(KeepingHold.class).count() == wanted.size());
    }

    private void inject(Fault fault, Round round, String target) {
        journal.append(new Injected(journal.now(), fault.name(), target));
        fault.inject().accept(round);
    }
}
