package dev.baton.cli.inspect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.terminal.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The terminal's alternate screen, with single key presses as input. It is restored on close, and on Ctrl-C. */
final class Screen implements AutoCloseable {
    // Without wrapping, the terminal itself cuts long lines, whatever the width of their characters.
    private static final String ENTER = "\033[?1049h\033[?25l\033[?7l";
    private static final String LEAVE = "\033[?7h\033[?25h\033[?1049l";
    private static final int USUAL_HEIGHT = 24;

    private final String settings = stty("-g");
    private boolean closed;

    Screen() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        stty("-icanon", "-echo");
        write(ENTER);
    }

    int height() {
        String rows = stty("size").split(" ", -1)[0];
        return rows.matches("[1-9]\\d{0,3}") ? Integer.parseInt(rows) : USUAL_HEIGHT;
    }

    synchronized void draw(List<String> lines) {
        if (!closed) {
            // When the terminal cuts a line, it shows the last character in the last column. So each line ends in a
            // space.
            write("\033[H\033[2K" + String.join(" \n\033[2K", lines) + " \033[J");
        }
    }

    /** Tells whether q was pressed within this time. */
    boolean awaitQuit(Duration time) throws IOException, InterruptedException {
        for (long start = System.nanoTime(); System.nanoTime() - start < time.toNanos(); ) {
            if (System.in.available() == 0) {
                Thread.sleep(50);
            } else if (Character.toLowerCase(System.in.read()) == 'q') {
                return true;
            }
        }
        return false;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            write(LEAVE);
            stty(settings);
        }
    }

    private static void write(String text) {
        Terminal.OUT.print(text);
        Terminal.OUT.flush();
    }

    /** Returns what stty(1) prints, which is nothing if the input is not a terminal. */
    private static String stty(String... arguments) {
        List<String> command = new ArrayList<>(List.of("stty"));
        command.addAll(List.of(arguments));
        try {
            Process stty = new ProcessBuilder(command)
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return new String(stty.getInputStream().readAllBytes(), US_ASCII).strip();
        } catch (IOException e) {
            return "";
        }
    }
}
