package dev.baton.cli.run;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.cli.common.TempDirectory;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The process that stops the command. It needs no help from the holder. Unless it is told a later deadline, it sends
 * SIGTERM two grace times before the deadline, and SIGKILL one grace time before it.
 */
final class Watchdog {
    static final String VALID = "valid";
    static final String FOLLOW = "follow";
    static final String ENDED = "ended";
    private static final String CLOSED = "closed";
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    /** How a run ended. If there is an error, the command did not end by itself. */
    enum Outcome {
        CLEAN(null),
        STOPPED_LEFTOVERS(null),
        HOLD_LOST("The lock is lost, so the command was stopped"),
        OUT_OF_TIME("The lock is lost, because it was not renewed in time, so the command was stopped"),
        WATCHDOG_KILLED("The watchdog process was killed, so the command was stopped");

        final @Nullable String error;

        Outcome(@Nullable String error) {
            this.error = error;
        }
    }

    private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
    private final ProcessTree tree;
    private long deadline = System.nanoTime();
    private long grace;

    private Watchdog(ProcessTree tree) {
        this.tree = tree;
    }

    public static void main(String[] args) throws InterruptedException {
        TempDirectory temp = new TempDirectory(Path.of(args[0]));
        Watchdog watchdog = new Watchdog(new ProcessTree(temp));
        Thread listener = new Thread(watchdog::listen);
        listener.setDaemon(true);
        listener.start();
        System.out.println(System.nanoTime());
        watchdog.tree.hasEnded(); // Loads the code that must be quick later.

        Outcome outcome = watchdog.watch();
        temp.delete(); // From here on the command cannot start, so the search misses no process.
        if (outcome != Outcome.CLEAN) {
            watchdog.tree.terminate();
            watchdog.tree.awaitEnd(watchdog.after(watchdog.grace, 1));
            watchdog.tree.kill();
        }
        System.out.println(outcome);
    }

    /** Stops at the last message, because a thread that is still reading delays the JVM's exit by 300 ms. */
    private void listen() {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, US_ASCII));
        try {
            for (String message = in.readLine();
                    message != null;
                    message = message.equals(ENDED) ? null : in.readLine()) {
                messages.add(message);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            messages.add(CLOSED);
        }
    }

    private Outcome watch() throws InterruptedException {
        String message = messages.take();
        while (true) {
            if (message != null) {
                String[] words = message.split(" ", -1);
                switch (words[0]) {
                    case VALID -> {
                        deadline = Long.parseLong(words[1]);
                        grace = Long.parseLong(words[2]);
                    }
                    case FOLLOW -> tree.setRoot(Long.parseLong(words[1]));
                    case ENDED -> {
                        // Some helpers, such as a tee behind the command's output, are about to end by themselves.
                        return tree.awaitEnd(after(SECOND, 2)) ? Outcome.CLEAN : Outcome.STOPPED_LEFTOVERS;
                    }
                    default -> {
                        return Outcome.HOLD_LOST;
                    }
                }
            } else if (deadline - 2 * grace - System.nanoTime() <= 0) {
                return Outcome.OUT_OF_TIME;
            }
            if (messages.isEmpty()) {
                tree.noteDescendants();
            }
            message = messages.poll(after(SECOND, 2) - System.nanoTime(), NANOSECONDS);
        }
    }

    /** Returns the moment after this delay, but no later than this many grace times before the deadline. */
    private long after(long delay, int graces) {
        long now = System.nanoTime();
        return now + Math.min(delay, deadline - graces * grace - now);
    }
}
