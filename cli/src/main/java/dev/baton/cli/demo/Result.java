package dev.baton.cli.demo;

import dev.baton.terminal.Style;
import dev.baton.terminal.Table;
import java.io.IOException;
import java.util.Locale;

/** What one sale did, read from its files. */
record Result(long sold, int left, long oversold, long ordersPerSecond, double p99WaitMillis) {
    static Result of(StockFiles files, int stock, long nanos) throws IOException {
        long sold = files.sold();
        return new Result(
                sold,
                files.left(),
                Math.max(0, sold - stock),
                Math.round(sold * 1e9 / nanos),
                Math.round(files.p99WaitNanos() / 1e4) / 100.0);
    }

    static Table table() {
        return new Table("", "SOLD", "LEFT", "OVERSOLD", "ORDERS/S", "P99 WAIT");
    }

    boolean soldExactly(int stock) {
        return sold == stock && left == 0;
    }

    void addTo(Table table, Mode mode, int stock) {
        table.add(
                soldExactly(stock) ? Style.GREEN : Style.RED,
                mode.label,
                count(sold),
                count(left),
                count(oversold),
                count(ordersPerSecond),
                String.format(Locale.ROOT, "%.1f ms", p99WaitMillis));
    }

    static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
