package dev.baton.benchmarks;

import dev.baton.Baton;
import dev.baton.Candidacy;
import dev.baton.DistributedLatch;
import dev.baton.Hold;
import dev.baton.benchmarks.locks.AnnotatedLocks;
import dev.baton.benchmarks.locks.Locks;
import dev.baton.terminal.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times the features that no workload covers, on a small and a large input, against one plain lock and unlock. */
@Command(
        name = "features",
        description = "Times multi-locks, latches, jobs, elections, cooldowns, annotations and listings.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class FeaturesCommand implements Callable<Integer> {
    private static final Duration LENGTH = Duration.ofMillis(500);
    private static final int[] SIZES = {1, 100};

    @Option(names = "--stores", split = ",", paramLabel = "STORE", description = "Of ${COMPLETION-CANDIDATES}.")
    private Set<StoreKind> stores = EnumSet.of(StoreKind.REDIS, StoreKind.ZOOKEEPER, StoreKind.POSTGRESQL);

    @Spec
    private CommandSpec spec;

    private int runs;

    /** One use of a feature on new names. Its size is the number of names, count-downs or parallel calls. */
    private interface Use {
        void run(Baton baton, List<String> names) throws Exception;
    }

    private record Feature(String title, Use use) {}

    private static List<Feature> features(AnnotatedLocks.Service annotated) {
        return List.of(
                new Feature(
                        "Multi-lock of N names",
                        (baton, names) -> lockAll(baton, names).close()),
                new Feature("@WithLock on N names", (baton, names) -> annotated.lockAll(names)),
                new Feature("Latch with N count-downs", FeaturesCommand::openLatch),
                new Feature("N jobs at once", FeaturesCommand::runJobs),
                new Feature("@RunOnce, N calls in a row", (baton, names) -> names.forEach(name -> annotated.runJob())),
                new Feature("N elections, closed in a row", FeaturesCommand::winElections),
                new Feature("N cooldowns at once", FeaturesCommand::startCooldowns),
                new Feature("@Cooldown, N calls in a row", (baton, names) -> names.forEach(annotated::startCooldown)),
                new Feature("Lock N names and list them", FeaturesCommand::list));
    }

    @Override
    public Integer call() throws Exception {
        Table table = new Table("Store", "Feature", "N = 1", "N = 100", "As locks, N = 1", "As locks, N = 100")
                .alignRight(2, 3, 4, 5);
        for (StoreKind kind : stores) {
            try (RunningStore store = new RunningStore(kind, null);
                    Baton baton = store.connect();
                    AnnotatedLocks annotated = new AnnotatedLocks(store.forBaton(store.topology.uri()))) {
                Use plainLock = (client, names) ->
                        client.lock(names.get(0)).acquire(Locks.NO_LIMIT).close();
                medianMillis(baton, plainLock, 1);
                double lock = medianMillis(baton, plainLock, 1);
                for (Feature feature : features(annotated.service())) {
                    double small = medianMillis(baton, feature.use(), SIZES[0]);
                    double large = medianMillis(baton, feature.use(), SIZES[1]);
                    table.add(
                            kind.title,
                            feature.title(),
                            format("%.2f ms", small),
                            format("%.2f ms", large),
                            format("%.1f", small / lock),
                            format("%.1f", large / lock));
                }
            }
        }
        spec.commandLine().getOut().println(table.markdown());
        return 0;
    }

    /** Repeats the use for a while to warm up, and then for as long again to measure. */
    private double medianMillis(Baton baton, Use use, int size) throws Exception {
        Histogram times = new Histogram(2);
        for (int pass = 0; pass < 2; pass++) {
            times.reset();
            for (long end = System.nanoTime() + LENGTH.toNanos(); System.nanoTime() - end < 0; ) {
                String prefix = "run-" + runs++ + "-";
                List<String> names =
                        IntStream.range(0, size).mapToObj(i -> prefix + i).toList();
                long start = System.nanoTime();
                use.run(baton, names);
                times.recordValue(System.nanoTime() - start);
            }
        }
        return times.getValueAtPercentile(50) / 1e6;
    }

    private static Hold lockAll(Baton baton, List<String> names) throws InterruptedException {
        return baton.multiLock(names).acquire(Locks.NO_LIMIT);
    }

    private static void openLatch(Baton baton, List<String> names) throws InterruptedException {
        DistributedLatch latch = baton.latch(names.get(0), names.size());
        joinAll(names.stream().map(name -> latch.countDownAsync()).toList());
        CriticalSection.check(latch.await(Locks.NO_LIMIT), "The latch did not open");
    }

    private static void runJobs(Baton baton, List<String> names) {
        Instant tick = Instant.now();
        joinAll(names.stream()
                .map(name -> baton.job(name).tryRunAsync(tick, CompletableFuture::completedFuture))
                .toList());
    }

    private static void winElections(Baton baton, List<String> names) {
        List<CompletableFuture<Hold>> wins = new ArrayList<>();
        List<Candidacy> candidacies = new ArrayList<>();
        for (String name : names) {
            CompletableFuture<Hold> won = new CompletableFuture<>();
            wins.add(won);
            candidacies.add(baton.election(name).stand(won::complete, () -> {}));
        }
        joinAll(wins);
        candidacies.forEach(Candidacy::close);
    }

    private static void startCooldowns(Baton baton, List<String> names) {
        joinAll(names.stream()
                .map(name -> baton.cooldown(name, Duration.ofSeconds(1)).tryStartAsync())
                .toList());
    }

    private static void list(Baton baton, List<String> names) throws InterruptedException {
        try (Hold hold = lockAll(baton, names)) {
            CriticalSection.check(baton.inspector().locks("run-").count() == names.size(), "The listing is incomplete");
        }
    }

    private static void joinAll(List<? extends CompletableFuture<?>> futures) {
        futures.forEach(CompletableFuture::join);
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
