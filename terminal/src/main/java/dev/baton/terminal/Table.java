package dev.baton.terminal;

import dev.baton.support.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aligned columns. Every cell is escaped here, so that no name or label can control the terminal. */
public final class Table {
    /** A longer cell is printed in full, but moves only its own row out of line. */
    private static final int MAX_WIDTH = 48;
    /** The common characters that take two columns. */
    private static final Pattern WIDE =
            Pattern.compile("[\\u2e80-\\u9fff\\uac00-\\ud7a3\\uff01-\\uff60\\x{1f300}-\\x{1faff}]");

    private final int[] widths;
    private final BitSet rightAligned = new BitSet();
    private final List<Row> rows = new ArrayList<>();

    private record Row(Style style, List<String> cells) {}

    public Table(String... headings) {
        widths = new int[headings.length];
        add(Style.BOLD, headings);
    }

    /** Aligns these columns to the right, as numbers need. The first column is 0. */
    public Table alignRight(int... columns) {
        IntStream.of(columns).forEach(rightAligned::set);
        return this;
    }

    public void add(String... cells) {
        add(Style.PLAIN, cells);
    }

    public void add(Style style, String... cells) {
        List<String> escaped = Stream.of(cells).map(Names::escape).toList();
        for (int i = 0; i < cells.length; i++) {
            widths[i] = Math.max(widths[i], Math.min(MAX_WIDTH, width(escaped.get(i))));
        }
        rows.add(new Row(style, escaped));
    }

    /** Returns the lines that were added since the last call, so that a long table can be printed in parts. */
    public List<String> drain() {
        List<String> lines = rows.stream()
                .map(row -> row.style().apply(join(row, "  ").stripTrailing()))
                .toList();
        rows.clear();
        return lines;
    }

    /** Drains the table to stdout. */
    public void print() {
        drain().forEach(Terminal.OUT::println);
    }

    /** Returns the table as Markdown, which also lines up as plain text. */
    public String markdown() {
        List<String> lines = new ArrayList<>();
        rows.forEach(row -> lines.add("| " + join(row, " | ") + " |"));
        lines.add(
                1,
                IntStream.range(0, widths.length)
                        .mapToObj(i -> "-".repeat(widths[i] + 1) + (rightAligned.get(i) ? ":" : "-"))
                        .collect(Collectors.joining("|", "|", "|")));
        return String.join("\n", lines) + "\n";
    }

    private String join(Row row, String separator) {
        StringJoiner line = new StringJoiner(separator);
        for (int i = 0; i < row.cells().size(); i++) {
            String cell = row.cells().get(i);
            String padding = " ".repeat(Math.max(0, widths[i] - width(cell)));
            line.add(rightAligned.get(i) ? padding + cell : cell + padding);
        }
        return line.toString();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length())
                + (int) WIDE.matcher(cell).results().count();
    }
}
