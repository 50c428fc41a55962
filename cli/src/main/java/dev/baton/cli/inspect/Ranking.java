package dev.baton.cli.inspect;

import dev.baton.cli.common.Formats;
import dev.baton.inspect.LockInfo;
import dev.baton.terminal.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;

/** The totals of all locks, and as many of those with the longest waits as fit a screen. */
final class Ranking {
    private static final int HEADING_LINES = 3;
    private static final Comparator<LockInfo> BY_WAIT = Comparator.comparing(Formats::longestWait)
            .thenComparingLong(Formats::waitingThreads)
            .thenComparing(lock -> Formats.oldest(lock.holders()));

    private final PriorityQueue<LockInfo> kept = new PriorityQueue<>(BY_WAIT);
    private final int rows;
    private long names;
    private long holders;
    private long waiting;

    Ranking(int height) {
        rows = Math.max(1, height - HEADING_LINES);
    }

    void add(LockInfo lock) {
        names++;
        holders += lock.holders().size();
        waiting += Formats.waitingThreads(lock);
        kept.add(lock);
        if (kept.size() > rows) {
            kept.remove();
        }
    }

    List<String> lines() {
        Table table = Formats.lockTable();
        kept.stream().sorted(BY_WAIT.reversed()).forEach(lock -> Formats.addLock(table, lock));
        List<String> lines = new ArrayList<>();
        lines.add(String.format(
                Locale.ROOT,
                "%s   names: %,d   holders: %,d   waiting: %,d%s",
                Formats.instant(Instant.now()),
                names,
                holders,
                waiting,
                names > rows ? "   shown: " + rows : ""));
        lines.add("");
        lines.addAll(table.drain());
        return lines;
    }
}
