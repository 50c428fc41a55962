package dev.baton.benchmarks.report;

import dev.baton.terminal.Table;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Writes results as Markdown that also lines up on a terminal. */
public final class Tables {

    private Tables() {}

    /** Returns a section for each store. */
    public static String markdown(List<Result> results) {
        return Results.byStore(results).values().stream().map(Tables::section).collect(Collectors.joining("\n"));
    }

    private static String section(List<Result> results) {
        Result first = results.get(0);
        Table table = new Table(
                        "Workload",
                        "Contender",
                        "Per second",
                        "Range",
                        "Baton's ratio",
                        "Median wait",
                        "p99 wait",
                        "Longest wait",
                        first.operationUnit())
                .alignRight(2, 3, 4, 5, 6, 7, 8);
        results.forEach(result -> result.scores().forEach(score -> table.add(row(result, score))));
        String conditions = results.stream().map(Result::conditions).distinct().collect(Collectors.joining("\n"));
        return "### " + first.store() + "\n\n" + table.markdown() + "\n" + conditions + "\n";
    }

    private static String[] row(Result result, Score score) {
        Score first = result.scores().get(0);
        boolean leads = score.equals(first);
        boolean comparable = !leads && first.contender().equals("Baton") && score.median() > 0;
        return new String[] {
            leads ? result.workload() : "",
            score.contender(),
            whole(score.median()),
            whole(Collections.min(score.rates())) + " to " + whole(Collections.max(score.rates())),
            comparable ? String.format(Locale.ROOT, "%.2fx", first.median() / score.median()) : "",
            millis(score.p50Millis()),
            millis(score.p99Millis()),
            millis(score.maxMillis()),
            score.storeOperations() == 0 ? "" : String.format(Locale.ROOT, "%.2f", score.storeOperations())
        };
    }

    static String whole(double number) {
        return String.format(Locale.ROOT, "%,.0f", number);
    }

    private static String millis(double millis) {
        return String.format(Locale.ROOT, millis < 10 ? "%.2f ms" : "%,.0f ms", millis);
    }
}
