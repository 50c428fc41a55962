package dev.baton.benchmarks.report;

import java.util.List;
import java.util.Locale;

/** Draws the five main workloads as an SVG: a row of panels for each store, and a bar for each contender. */
final class Chart {
    private static final List<String> WORKLOADS = List.of("solo", "crowd", "hot", "far", "relay");
    private static final int MARGIN = 16;
    private static final int LABEL_WIDTH = 150;
    private static final int PANEL_WIDTH = 148;
    private static final int LONGEST_BAR = 92;
    private static final int LINE = 17;

    private final StringBuilder shapes = new StringBuilder();
    private int y = MARGIN + LINE;

    private Chart() {}

    static String svg(List<Result> results) {
        Chart chart = new Chart();
        chart.text(MARGIN, chart.y, "title", "Acquisitions a second. Longer is better; each panel has its own scale.");
        List<Result> shown = results.stream()
                .filter(result -> WORKLOADS.contains(result.workload()))
                .toList();
        Results.byStore(shown).forEach(chart::row);
        return """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %1$s %2$s" width="%1$s" height="%2$s" role="img">
                <title>Acquisitions a second, by store, workload and contender</title>
                <style>text{font:12px sans-serif;fill:#333}.title{font-size:14px}.head{font-weight:bold}</style>
                <rect width="100%%" height="100%%" fill="#fff"/>
                %3$s</svg>
                """.formatted(left(WORKLOADS.size()), chart.y + MARGIN, chart.shapes);
    }

    private void row(String store, List<Result> results) {
        List<String> contenders = results.stream()
                .flatMap(result -> result.scores().stream().map(Score::contender))
                .distinct()
                .toList();
        y += 2 * LINE;
        box(MARGIN, y - LINE - 2, left(WORKLOADS.size()) - 2 * MARGIN, 1, "#ddd");
        text(MARGIN, y, "head", store);
        for (int i = 0; i < contenders.size(); i++) {
            text(MARGIN, y + (i + 1) * LINE, "label", contenders.get(i));
        }
        results.forEach(result -> panel(result, contenders));
        y += contenders.size() * LINE;
    }

    private void panel(Result result, List<String> contenders) {
        int x = left(WORKLOADS.indexOf(result.workload()));
        double best = result.scores().stream().mapToDouble(Score::median).max().orElseThrow();
        text(x, y, "head", result.workload());
        for (Score score : result.scores()) {
            int baseline = y + (contenders.indexOf(score.contender()) + 1) * LINE;
            int length = Math.max(1, (int) Math.round(LONGEST_BAR * score.median() / best));
            box(x, baseline - 11, length, 13, colour(score));
            text(x + length + 4, baseline, "label", Tables.whole(score.median()));
        }
    }

    private static int left(int panel) {
        return MARGIN + LABEL_WIDTH + panel * PANEL_WIDTH;
    }

    private static String colour(Score score) {
        return switch (score.role()) {
            case BATON -> score.contender().equals("Baton") ? "#1565c0" : "#7fb0e6";
            case PEER -> "#e08a2e";
            case BASELINE -> "#cfcfcf";
        };
    }

    private void box(int x, int top, int width, int height, String fill) {
        shapes.append(String.format(
                Locale.ROOT,
                "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
                x,
                top,
                width,
                height,
                fill));
    }

    private void text(int x, int baseline, String style, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
        shapes.append(String.format(
                Locale.ROOT, "<text x=\"%d\" y=\"%d\" class=\"%s\">%s</text>\n", x, baseline, style, escaped));
    }
}
