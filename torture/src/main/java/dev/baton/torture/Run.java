package dev.baton.torture;

import dev.baton.Baton;
import dev.baton.StoreException;
import dev.baton.inspect.Inspector;
import dev.baton.testkit.Poll;
import dev.baton.torture.check.Checker;
import dev.baton.torture.check.Progress;
import dev.baton.torture.check.Violation;
import dev.baton.torture.history.Event.Connected;
import dev.baton.torture.history.Event.Finished;
import dev.baton.torture.history.Event.Granted;
import dev.baton.torture.history.Event.Healed;
import dev.baton.torture.history.Event.Idle;
import dev.baton.torture.history.Event.Misbehaved;
import dev.baton.torture.history.History;
import dev.baton.torture.history.Journal;
import dev.baton.torture.nemesis.Crew;
import dev.baton.torture.nemesis.Nemesis;
import dev.baton.torture.nemesis.Seat;
import dev.baton.torture.nemesis.Stage;
import dev.baton.torture.worker.Order;
import dev.baton.torture.worker.Plan;
import dev.baton.torture.worker.Resource;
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
    private final Stage stage;
    private final Crew crew;
    private final Journal journal;
    private final Progress progress;

    private Run(Settings settings, Stage stage, Crew crew, Journal journal) {
        this.settings = settings;
        this.stage = stage;
        this.crew = crew;
        this.journal = journal;
        progress = new Progress(settings.lease());
    }

    /** Starts the servers and workers, tortures them, stops them, and returns what they recorded. */
    static History perform(Settings settings) throws IOException {
        Path file = settings.output().resolve("history.txt");
        Files.deleteIfExists(file);
        try (Stage stage = settings.store().start()) {
            try (Resource resource = Resource.open(stage.resource().uri(), settings.sabotage())) {
                resource.create();
            }
            Plan plan = plan(settings, stage, file);
            try (Journal journal = new Journal(file, plan.originNanos());
                    Crew crew =
                            new Crew(settings.store(), stage.store(), plan, settings::withOptions, settings.output())) {
                Run run = new Run(settings, stage, crew, journal);
                run.torture();
                run.finish();
                return journal.history();
            }
        }
    }

    private static Plan plan(Settings settings, Stage stage, Path journal) {
        return new Plan(
                "",
                0,
                settings.workers(),
                settings.seed(),
                "",
                stage.resource().uri(),
                settings.lease().toMillis(),
                settings.store().isOrdered(),
                settings.sabotage(),
                journal.toAbsolutePath().toString(),
                System.nanoTime(),
                System.currentTimeMillis());
    }

    private void torture() {
        Nemesis nemesis = new Nemesis(settings.store(), stage, crew, journal, settings.seed(), settings.faults());
        crew.start();
        // Cold JVMs are slow for reasons that are not Baton's, so the first deadline for progress comes after this.
        crew.seats().forEach(this::awaitConnection);
        Poll.within(MAX_WARM_UP, () -> journal.history().all(Granted.class).count() >= WARM_UP_HOLDS);
        awaitProgress(nemesis.declareHealed());
        long end = journal.now() + settings.length().toNanos();
        while (journal.now() < end && !isDecided()) {
            awaitProgress(nemesis.playRound());
        }
    }

    private boolean isDecided() {
        return Checker.check(journal.history(), settings.lease()).stream()
                .map(Violation::rule)
                .anyMatch(settings::endsAt);
    }

    private void awaitProgress(Healed healed) {
        for (Seat seat : crew.seats()) {
            Connected worker = awaitConnection(seat);
            Poll.within(
                    Duration.ofNanos(progress.deadline(healed, worker) - journal.now()),
                    () -> progress.missing(journal.since(healed.at()), healed, worker)
                            .isEmpty());
        }
    }

    private Connected awaitConnection(Seat seat) {
        seat.process().await("connect", () -> connection(seat).isPresent());
        return connection(seat).orElseThrow();
    }

    private Optional<Connected> connection(Seat seat) {
        return journal.history()
                .all(Connected.class)
                .filter(connected -> connected.worker().equals(seat.worker()))
                .findFirst();
    }

    /** The workers stay connected meanwhile, so that a claim which one of them has leaked is still being renewed. */
    private void finish() throws IOException {
        stopWork();
        List<String> leftovers = awaitEmptyStore();
        try (Resource resource = Resource.open(stage.resource().uri(), settings.sabotage())) {
            journal.append(new Finished(journal.now(), resource.peek(), leftovers));
        }
    }

    private void stopWork() {
        long start = journal.now();
        crew.seats().forEach(seat -> seat.order(Order.FINISH, ""));
        Duration longestCall = settings.lease().multipliedBy(3).plus(progress.limit());
        if (!Poll.within(longestCall, () -> busyWorkers(start).isEmpty())) {
            for (Seat seat : busyWorkers(start)) {
                journal.append(new Misbehaved(journal.now(), seat.worker(), "a call never returned; see its log"));
                seat.process().signal("QUIT"); // Makes a JVM print its threads, ending with this line.
                seat.process().awaitLine("JNI global refs");
            }
        }
    }

    /** Returns the claims that are still there when the time is up. */
    private List<String> awaitEmptyStore() {
        List<String> leftovers = new ArrayList<>();
        try (Inspector inspector = Baton.builder()
                .store(settings.withOptions(stage.store().uri()))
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

    private List<Seat> busyWorkers(long since) {
        List<String> idle =
                journal.since(since).all(Idle.class).map(Idle::worker).toList();
        return crew.seats().stream()
                .filter(seat -> !idle.contains(seat.worker()))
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
