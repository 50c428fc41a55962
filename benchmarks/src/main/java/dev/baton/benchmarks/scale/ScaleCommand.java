package dev.baton.benchmarks.scale;

import dev.baton.benchmarks.RunningStore;
import dev.baton.benchmarks.StoreKind;
import dev.baton.benchmarks.scale.Scale.Finding;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs the {@link Scale} checks on Baton's default settings. */
@Command(name = "scale", description = "Checks Baton at large sizes. Exits 1 if a figure is out of bounds.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
public final class ScaleCommand implements Callable<Integer> {

    @Parameters(paramLabel = "CHECK", description = "Of ${COMPLETION-CANDIDATES}; all by default.")
    private List<Scale> checks = List.of(Scale.values());

    @Option(names = "--stores", split = ",", paramLabel = "STORE", description = "Of ${COMPLETION-CANDIDATES}.")
    private Set<StoreKind> stores = EnumSet.complementOf(EnumSet.of(StoreKind.SENTINEL, StoreKind.REDLOCK));

    @Option(names = "--factor", paramLabel = "N", description = "Multiplies every size (${DEFAULT-VALUE}).")
    private double factor = 1;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        if (!(factor > 0 && factor <= 100)) {
            throw new ParameterException(spec.commandLine(), "--factor must be above 0 and at most 100");
        }
        boolean passed = true;
        for (StoreKind kind : stores) {
            try (RunningStore store = new RunningStore(kind, null)) {
                for (Scale scale : checks) {
                    for (Finding finding : run(scale, store)) {
                        passed &= finding.passed();
                        String result = finding.passed() ? "ok" : "FAILED";
                        spec.commandLine().getOut().printf("%-6s %s, %s: %s%n", result, kind, scale, finding.text());
                    }
                }
            }
        }
        return passed ? 0 : 1;
    }

    private List<Finding> run(Scale scale, RunningStore store) {
        try {
            return scale.check.run(store, factor);
        } catch (Exception e) {
            e.printStackTrace(spec.commandLine().getErr());
            return List.of(new Finding(false, e.toString()));
        }
    }
}
