package dev.baton.torture;

import dev.baton.support.Durations;
import dev.baton.torture.check.Checker;
import dev.baton.torture.faults.StoreKind;
import dev.baton.torture.faults.UnknownFaultException;
import dev.baton.torture.history.History;
import dev.baton.torture.worker.Sabotage;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The command line. */
@Command(
        name = "torture",
        description =
                "Injects faults into a real store and its clients, and checks Baton's promises against the history.",
        sortOptions = false,
        exitCodeOnExecutionException = 70,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:No violation", "1:A rule was broken", "2:Wrong usage", "70:The run itself failed"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Torture implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(names = "--store", required = true, paramLabel = "KIND", description = "One of: ${COMPLETION-CANDIDATES}.")
    private StoreKind store;

    @Option(names = "--seconds", paramLabel = "N", description = "How long to begin new faults. Default: 60.")
    private int seconds = 60;

    @Option(names = "--seed", paramLabel = "S", description = "Chooses the schedule of faults. Default: at random.")
    private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @Option(names = "--lease", paramLabel = "TIME", description = "The lease, and Redis's guard time. Default: 3s.")
    private Duration lease = Duration.ofSeconds(3);

    @Option(names = "--workers", paramLabel = "N", description = "How many worker JVMs. Default: 3.")
    private int workers = 3;

    @Option(names = "--faults", split = ",", paramLabel = "NAME", description = "Injects only these faults.")
    private List<String> faults = List.of();

    @Option(
            names = "--sabotage",
            paramLabel = "HOW",
            description = "Takes a protection out, to see the checker fail: plain-lock, no-guard or no-fence.")
    private Sabotage sabotage = Sabotage.NONE;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where to make the run's folder. Default: ${DEFAULT-VALUE}.")
    private Path out = Path.of(System.getProperty("torture.runs", "target/runs"));

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Torture())
                .registerConverter(Duration.class, text -> convert(Durations::parse, text))
                .registerConverter(StoreKind.class, text -> choice(StoreKind.values(), text))
                .registerConverter(Sabotage.class, text -> choice(Sabotage.values(), text));
    }

    @Override
    public Integer call() throws IOException {
        Settings settings = settings();
        History history;
        try {
            history = Run.perform(settings);
        } catch (UnknownFaultException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
        Report report = new Report(settings, history, Checker.check(history, lease));
        PrintWriter output = spec.commandLine().getOut();
        report.printViolations(output);
        output.println(report.summary());
        spec.commandLine().getErr().println("Timeline: " + Timeline.write(report));
        return report.violations().isEmpty() ? 0 : 1;
    }

    private Settings settings() {
        require(seconds >= 1 && seconds <= 3600, "--seconds must be from 1 to 3600: for more, run several seeds");
        require(workers >= 2 && workers <= 8, "--workers must be from 2 to 8");
        require(lease.toSeconds() >= 1 && lease.toMillis() <= 60_000, "--lease must be from 1s to 60s");
        require(
                sabotage == Sabotage.NONE || store.hasGuard(),
                "--sabotage needs a store on Redis, or one with a replica");
        require(sabotage != Sabotage.PLAIN_LOCK || store == StoreKind.REDIS, "plain-lock needs --store redis");
        Set<String> only = faults.stream().map(Torture::word).collect(Collectors.toSet());
        String folder = store + "-" + seed + (sabotage == Sabotage.NONE ? "" : "-" + word(sabotage.name()));
        return new Settings(
                store, seed, Duration.ofSeconds(seconds), lease, workers, only, sabotage, makeFolder(folder));
    }

    private Path makeFolder(String name) {
        try {
            return Files.createDirectories(out.resolve(name));
        } catch (IOException e) {
            throw new ParameterException(spec.commandLine(), "Cannot make the run's folder in " + out, e);
        }
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }

    private static <E extends Enum<E>> E choice(E[] values, String text) {
        List<String> words = Stream.of(values).map(value -> word(value.name())).toList();
        if (!words.contains(word(text))) {
            throw new TypeConversionException("expected one of " + String.join(", ", words));
        }
        return values[words.indexOf(word(text))];
    }

    private static String word(String text) {
        return text.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    @SuppressWarnings("UnusedException") // picocli would print the class name of any other exception.
    private static <T> T convert(Function<String, T> parser, String text) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
