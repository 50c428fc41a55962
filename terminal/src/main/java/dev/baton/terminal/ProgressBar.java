package dev.baton.terminal;

/** One line on stderr that redraws itself, and is erased at the end. It writes nothing unless stderr is a terminal. */
public final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 25;

    private final String label;
    private final long total;
    private String shown = "";

    public ProgressBar(String label, long total) {
        this.label = label;
        this.total = Math.max(1, total);
    }

    /** Shows how much of the total is done, with a short text after the bar. Any thread may call this method. */
    public synchronized void show(long done, String text) {
        int filled = (int) Math.max(0, Math.min(WIDTH, WIDTH * done / total));
        draw(label + " [" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + text);
    }

    @Override
    public synchronized void close() {
        draw("");
    }

    /** Overwrites the old line with spaces, which works on every terminal without an escape code. */
    private void draw(String line) {
        if (Terminal.errIsScreen() && !line.equals(shown)) {
            Terminal.ERR.print("\r" + line + " ".repeat(Math.max(0, shown.length() - line.length())) + "\r");
            Terminal.ERR.flush();
            shown = line;
        }
    }
}
