package dev.baton.torture;

import dev.baton.Baton;
import dev.baton.StoreException;
import dev.baton.inspect.Inspector;
import dev.baton.testkit.Poll;
import dev.baton.testservers.sql.ReplicatedSql;
import dev.baton.torture.check.Checker;
import dev.baton.torture.check.Progress;
import dev.baton.torture.check.Violation;
import dev.baton.torture.faults.FaultInjector;
import dev.baton.torture.faults.Servers;
import dev.baton.torture.faults.WorkerGroup;
import dev.baton.torture.faults.WorkerSlot;
import dev.baton.torture.history.Event.Connected;
import dev.baton.torture.history.Event.Finished;
import dev.baton.torture.history.Event.Granted;
import dev.baton.torture.history.Event.Healed;
import dev.baton.torture.history.Event.Idle;
import dev.baton.torture.history.Event.Misbehaved;
import dev.baton.torture.history.History;
import dev.baton.torture.history.Journal;
import dev.baton.torture.worker.Plan;
import dev.baton.torture.worker.Resource;
import dev.baton.torture.worker.Sabotage;
import dev.baton.torture.worker.WorkerCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One run: rounds of faults, each followed by the wait for recovery, until the time is up or a rule is broken. */
final class Run {
    private static final int WARM_UP_HOLDS = 100;
    private static final Duration MAX_WARM_UP = Duration.ofSeconds(30);

    private final Settings settings;
    private final Servers servers;
    private final WorkerGroup workers;
    private final Journal journal;
    private final Progress progress;

    private Run(Settings settings, Servers servers, WorkerGroup workers, Journal journal) {
        this.settings = settings;
        this.servers = servers;
        this.workers = workers;
        this.journal = journal;
        progress = new Progress(settings.lease());
    }

    /** Starts the servers and workers, injects the faults, stops them, and returns what they recorded. */
    static History perform(Settings settings) throws IOException {
        Path file = settings.output().resolve("history.txt");
        Files.deleteIfExists(file);
        try (Servers servers = settings.store().start()) {
            try (Resource resource = Resource.open(servers.resource().uri(), settings.sabotage())) {
                resource.create();
            }
            Plan plan = plan(settings, servers, file);
            try (Journal journal = new Journal(file, plan.originNanos());
                    WorkerGroup workers = new WorkerGroup(
                            settings.store(), servers.store(), plan, settings::withOptions, settings.output())) {
                Run run = new Run(settings, servers, workers, journal);
                run.torture();
                run.finish();
                return journal.history();
            }
        }
    }

    private static Plan plan(Settings settings, Servers servers, Path journal) {
        return new Plan(
                "",
                0,
                settings.workers(),
                settings.seed(),
                "",
                servers.resource().uri(),
                settings.lease().toMillis(),
                settings.store().isOrdered(),
                settings.sabotage(),
                journal.toAbsolutePath().toString(),
                System.nanoTime(),
                System.currentTimeMillis());
    }

    private void torture() {
        FaultInjector injector =
                new FaultInjector(settings.store(), servers, workers, journal, settings.seed(), settings.faults());
        workers.start();
        // Cold JVMs are slow for reasons that are not Baton's, so the first deadline for progress comes after this.
        workers.slots().forEach(this::awaitConnection);
        Poll.within(MAX_WARM_UP, () -> journal.history().all(Granted.class).count() >= WARM_UP_HOLDS);
        if (settings.sabotage() == Sabotage.NO_GUARD && servers.store() instanceof ReplicatedSql pair) {
            pair.disableGuard();
            pair.awaitReplica();
        }
        awaitProgress(injector.declareHealed());
        long end = journal.now() + settings.length().toNanos();
        while (journal.now() < end && !isDecided()) {
            awaitProgress(injector.runRound());
        }
    }

    private boolean isDecided() {
        return Checker.check(journal.history(), settings.lease()).stream()
                .map(Violation::rule)
                .anyMatch(settings::endsAt);
    }

    private void awaitProgress(Healed healed) {
        for (WorkerSlot slot : workers.slots()) {
            Connected worker = awaitConnection(slot);
            Poll.within(
                    Duration.ofNanos(progress.deadline(healed, worker) - journal.now()),
                    () -> progress.missing(journal.since(healed.at()), healed, worker)
                            .isEmpty());
        }
    }

    private Connected awaitConnection(WorkerSlot slot) {
        slot.process().await("connect", () -> connection(slot).isPresent());
        return connection(slot).orElseThrow();
    }

    private Optional<Connected> connection(WorkerSlot slot) {
        return journal.history()
                .all(Connected.class)
                .filter(connected -> connected.worker().equals(slot.worker()))
                .findFirst();
    }

    /** The workers stay connected meanwhile, so that a claim which one of them has leaked is still being renewed. */
    private void finish() throws IOException {
        stopWork();
        List<String> leftovers = awaitEmptyStore();
        try (Resource resource = Resource.open(servers.resource().uri(), settings.sabotage())) {
            journal.append(new Finished(journal.now(), resource.peek(), leftovers));
        }
    }

    private void stopWork() {
        long start = journal.now();
        workers.slots().forEach(slot -> slot.send(WorkerCommand.FINISH, ""));
        Duration longestCall = settings.lease().multipliedBy(3).plus(progress.limit());
        if (!Poll.within(longestCall, () -> busyWorkers(start).isEmpty())) {
            for (WorkerSlot slot : busyWorkers(start)) {
                journal.append(new Misbehaved(journal.now(), slot.worker(), "a call never returned; see its log"));
                slot.process().signal("QUIT"); // Makes a JVM print its threads, ending with this line.
                slot.process().awaitLine("JNI global refs");
            }
        }
    }

    /** Returns the claims that are still there when the time is up. */
    private List<String> awaitEmptyStore() {
        List<String> leftovers = new ArrayList<>();
        try (Inspector inspector = Baton.builder()
                .store(settings.withOptions(servers.store().uri()))
                .requestTimeout(progress.limit())
                .inspect()) {
            Poll.within(progress.limit(), () -> {
                leftovers.clear();
                leftovers.addAll(claims(inspector));
                return leftovers.isEmpty();
            });
        }
        return leftovers;
    }

    private List<WorkerSlot> busyWorkers(long since) {
        List<String> idle =
                journal.since(since).all(Idle.class).map(Idle::worker).toList();
        return workers.slots().stream()
                .filter(slot -> !idle.contains(slot.worker()))
                .toList();
    }

    private static List<String> claims(Inspector inspector) {
        try {
            return inspector.locks("").map(Object::toString).toList();
        } catch (StoreException e) {
            return List.of("The store could not be inspected: " + e.getMessage());
        }
    }
}
