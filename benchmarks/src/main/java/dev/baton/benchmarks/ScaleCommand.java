package dev.baton.benchmarks;

import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs the {@link Scale} checks, each on a fresh store and on Baton's default settings. */
@Command(name = "scale", description = "Checks Baton at large sizes. Exits 1 if a figure is out of bounds.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class ScaleCommand implements Callable<Integer> {

    @Parameters(paramLabel = "CHECK", description = "Of ${COMPLETION-CANDIDATES}; all by default.")
    private List<Scale> checks = List.of(Scale.values());

    @Option(
            names = "--stores",
            split = ",",
            paramLabel = "STORE",
            description = "Of ${COMPLETION-CANDIDATES}. By default redis, and for holds also zookeeper and postgresql.")
    private @Nullable List<StoreKind> stores;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws Exception {
        boolean passed = true;
        for (Scale scale : checks) {
            for (StoreKind kind : stores == null ? scale.usualStores : stores) {
                try (RunningStore store = new RunningStore(kind, null)) {
                    for (Scale.Finding finding : scale.check.run(store)) {
                        passed &= finding.passed();
                        spec.commandLine()
                                .getOut()
                                .printf(
                                        "%-6s %s: %s%n",
                                        finding.passed() ? "ok" : "FAILED", kind.title, finding.text());
                    }
                }
            }
        }
        return passed ? 0 : 1;
    }
}
