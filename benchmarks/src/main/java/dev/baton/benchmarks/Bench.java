package dev.baton.benchmarks;

import dev.baton.benchmarks.report.ReportCommand;
import dev.baton.benchmarks.report.Result;
import dev.baton.benchmarks.report.Results;
import dev.baton.benchmarks.report.Tables;
import dev.baton.benchmarks.scale.Scale;
import dev.baton.benchmarks.scale.ScaleCommand;
import dev.baton.support.Durations;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** Runs the chosen workloads on the chosen stores, and prints how the contenders compare. */
@Command(
        name = "bench",
        description =
                "Measures Baton beside its peers, on servers that it starts itself. Exits 1 if an update was lost.",
        subcommands = {FeaturesCommand.class, ScaleCommand.class, ReportCommand.class},
        sortOptions = false,
        footer = {"", "A quick comparison:", "  bin/bench --stores redis --workloads hot --contenders baton,redisson"})
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
public final class Bench implements Callable<Integer> {

    @Option(names = "--stores", split = ",", paramLabel = "STORE", description = "Of ${COMPLETION-CANDIDATES}.")
    private Set<StoreKind> stores = EnumSet.allOf(StoreKind.class);

    @Option(names = "--workloads", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private Set<Workload> workloads = EnumSet.allOf(Workload.class);

    @Option(names = "--contenders", split = ",", paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}.")
    private Set<Contender> contenders = EnumSet.allOf(Contender.class);

    @Mixin
    private Schedule schedule;

    @Option(
            names = "--guard",
            paramLabel = "TIME",
            description = "Baton's guard time on Redis. A short one, such as 2s, only makes a run start sooner.")
    private @Nullable Duration guard;

    @Option(names = "--save", paramLabel = "FILE", description = "Saves the results as JSON, for the report command.")
    private @Nullable Path file;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @Spec
    private CommandSpec spec;

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Bench())
                .registerConverter(Duration.class, Durations::parse)
                .registerConverter(StoreKind.class, text -> named(StoreKind.values(), text))
                .registerConverter(Workload.class, text -> named(Workload.values(), text))
                .registerConverter(Contender.class, text -> named(Contender.values(), text))
                .registerConverter(Scale.class, text -> named(Scale.values(), text));
    }

    @Override
    public Integer call() throws IOException {
        schedule.check(spec);
        List<StoreKind> chosen =
                stores.stream().filter(store -> !workloadsOn(store).isEmpty()).toList();
        if (chosen.isEmpty()) {
            throw new ParameterException(
                    spec.commandLine(), "None of these contenders runs any of these workloads on these stores");
        }
        List<Result> results = new ArrayList<>();
        save(results);
        int failures = 0;
        for (StoreKind store : chosen) {
            try (RunningStore running = new RunningStore(store, guard)) {
                Comparison comparison = new Comparison(running, schedule);
                for (Workload workload : workloadsOn(store)) {
                    spec.commandLine().getErr().println("Measuring " + workload + " on " + store);
                    try {
                        results.add(comparison.run(workload, contendersOf(store, workload)));
                    } catch (Comparison.Failure e) {
                        failures++;
                        e.printStackTrace(spec.commandLine().getErr());
                    }
                    save(results);
                }
            }
        }
        spec.commandLine().getOut().println(Tables.markdown(results));
        return failures == 0 ? 0 : 1;
    }

    private void save(List<Result> results) throws IOException {
        if (file != null) {
            Results.write(file, results);
        }
    }

    private List<Workload> workloadsOn(StoreKind store) {
        return workloads.stream()
                .filter(workload -> !contendersOf(store, workload).isEmpty())
                .toList();
    }

    private List<Contender> contendersOf(StoreKind store, Workload workload) {
        return EnumSet.copyOf(contenders).stream()
                .filter(contender -> store.runs(workload) && contender.runs(store, workload))
                .toList();
    }

    /** Returns a constant's name as it is typed and printed. */
    public static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static <E extends Enum<E>> E named(E[] constants, String text) {
        for (E constant : constants) {
            if (label(constant).equalsIgnoreCase(text.strip())) {
                return constant;
            }
        }
        throw new CommandLine.TypeConversionException("'" + text + "' is none of " + List.of(constants));
    }
}
