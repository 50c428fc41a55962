package dev.baton.compare.report;

import dev.baton.compare.Approach;
import dev.baton.compare.Report;
import dev.baton.compare.Result;
import dev.baton.terminal.Table;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The table for the terminal. */
public final class TextReport {
    private TextReport() {}

    public static String of(Report report) {
        Table table = new Table("strategy", "sold", "left", "oversold", "orders/s", "p99 ms", "audit")
                .alignRight(1, 2, 3, 4, 5);
        report.results()
                .forEach(result -> table.add(
                        result.strategy().toString(),
                        whole(result.sold()),
                        whole(result.left()),
                        whole(result.oversold()),
                        whole(result.ordersPerSecond()),
                        whole(Math.round(result.p99Millis())),
                        result.verdict()));
        Iterator<String> rows = table.drain().iterator();
        List<String> lines = new ArrayList<>(List.of("", "  " + rows.next()));
        Approach.Kind kind = null;
        for (Result result : report.results()) {
            if (result.kind() != kind) {
                kind = result.kind();
                lines.add(kind.heading());
            }
            lines.add("  " + rows.next());
            if (result.shouldPass()) {
                result.findings().forEach(finding -> lines.add("      " + finding));
            }
        }
        lines.add("");
        report.environment().forEach((name, value) -> lines.add(name + ": " + value));
        report.leftOutByReason().forEach((reason, names) -> lines.add("Left out (" + reason + "): " + names));
        return String.join("\n", lines).replaceAll("[\\p{Cc}&&[^\\n]]", "?");
    }

    private static String whole(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
