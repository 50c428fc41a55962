package dev.baton.cli.common;

import dev.baton.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Aligned columns. Every cell is escaped here, so that no name or label can steer the terminal. */
public final class Table {
    /** A longer cell is printed in full, but pushes only its own row out of line. */
    private static final int WIDEST = 48;

    /** The common characters that take two columns. */
    private static final Pattern WIDE =
            Pattern.compile("[\\u2e80-\\u9fff\\uac00-\\ud7a3\\uff01-\\uff60\\x{1f300}-\\x{1faff}]");

    private final int[] widths;
    private final List<Row> rows = new ArrayList<>();

    private record Row(Style style, List<String> cells) {}

    public Table(String... headings) {
        widths = new int[headings.length];
        add(Style.BOLD, headings);
    }

    public void add(Style style, String... cells) {
        List<String> escaped = new ArrayList<>();
        for (int i = 0; i < cells.length; i++) {
            escaped.add(Names.escape(cells[i]));
            widths[i] = Math.max(widths[i], Math.min(WIDEST, width(escaped.get(i))));
        }
        rows.add(new Row(style, escaped));
    }

    /** Returns the lines added since the last call, so that a long table can be printed in parts. */
    public List<String> drain() {
        List<String> lines = rows.stream().map(this::line).toList();
        rows.clear();
        return lines;
    }

    /** Drains the table to stdout. */
    public void print() {
        drain().forEach(Terminal.OUT::println);
    }

    private String line(Row row) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < row.cells().size(); i++) {
            String cell = row.cells().get(i);
            line.append(cell).append(" ".repeat(2 + Math.max(0, widths[i] - width(cell))));
        }
        return row.style().apply(line.toString().stripTrailing());
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length())
                + (int) WIDE.matcher(cell).results().count();
    }
}
