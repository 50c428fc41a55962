package dev.baton.benchmarks.report;

import dev.baton.terminal.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The README's table: Baton's rate as a multiple of the fastest peer's, for each store and main workload. */
final class Summary {
    private record Column(String workload, String heading) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("hot", "One hot name"),
            new Column("far", "The same, 0.9 ms away"),
            new Column("relay", "One thread per client"),
            new Column("crowd", "100,000 names, 8 clients"),
            new Column("solo", "One thread alone"));

    private Summary() {}

    static String markdown(List<Result> results) {
        List<String> headings = new ArrayList<>(List.of("Store"));
        COLUMNS.forEach(column -> headings.add(column.heading()));
        Table table = new Table(headings.toArray(String[]::new));
        Results.byStore(results).forEach((store, ofStore) -> {
            List<String> row = new ArrayList<>(List.of(store));
            COLUMNS.forEach(column -> row.add(cell(ofStore, column.workload())));
            if (row.stream().filter(cell -> !cell.isEmpty()).count() > 2) {
                table.add(row.toArray(String[]::new));
            }
        });
        return table.markdown();
    }

    private static String cell(List<Result> results, String workload) {
        return results.stream()
                .filter(result -> result.workload().equals(workload))
                .flatMap(result -> result.baton().stream()
                        .flatMap(baton -> result.fastestPeer().stream()
                                .map(peer -> String.format(
                                        Locale.ROOT, "%.1fx %s", baton.median() / peer.median(), peer.contender()))))
                .findFirst()
                .orElse("");
    }
}
