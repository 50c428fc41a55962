package dev.baton.cli.run;

import dev.baton.Hold;
import dev.baton.cli.common.Failure;
import dev.baton.cli.common.Logging;
import dev.baton.cli.common.Messages;
import dev.baton.cli.common.TempDirectory;
import dev.baton.cli.run.Watchdog.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs the command under a hold, and tells the watchdog for how long that hold is valid. */
final class Supervisor implements AutoCloseable {
    private static final long TICK_MILLIS = 50;
    private static final long LONGEST_GRACE = TimeUnit.SECONDS.toNanos(5);

    private final List<String> command;
    private final SignalRelay signals;
    private final ProcessTree tree;
    private final WatchdogProcess watchdog;

    private long deadline = System.nanoTime();
    private long grace;

    /** Starts the watchdog, which gets ready while the caller connects and waits. */
    Supervisor(List<String> command, SignalRelay signals) throws IOException {
        TempDirectory temp = TempDirectory.create("baton-run-");
        this.command = command;
        this.signals = signals;
        this.tree = new ProcessTree(temp);
        this.watchdog = new WatchdogProcess(temp);
    }

    /**
     * Returns, or throws, only when the command and all that it started have ended.
     *
     * @throws Failure unless the command succeeded
     */
    void run(Hold hold) {
        Logging.silence(); // The terminal is the command's now.
        try {
            ProcessBuilder builder = tree.prepare(command).inheritIO();
            prepareEnvironment(builder.environment(), hold);
            watchdog.awaitReady();
            passOnDeadline(hold);
            if (!hold.isValid()) {
                throw new Failure(Failure.LOST, "The lock was lost before the command could start");
            }
            Process process = signals.start(builder);
            tree.setRoot(process.pid());
            watchdog.follow(process.pid());

            Outcome outcome = supervise(process, hold);
            if (outcome.error != null) {
                throw new Failure(Failure.LOST, outcome.error);
            }
            if (outcome == Outcome.STOPPED_LEFTOVERS) {
                Messages.print("Stopped processes that the command left running, before releasing the lock");
            }
            int status = process.waitFor();
            if (status != 0) {
                throw new Failure(status, null);
            }
        } catch (IOException e) {
            tree.kill();
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            tree.kill();
            throw new IllegalStateException("A signal came before the command started", e);
        }
    }

    private Outcome supervise(Process process, Hold hold) throws IOException, InterruptedException {
        boolean ended = false;
        for (long tick = 1; !watchdog.awaitExit(ended ? TICK_MILLIS : 0); tick++) {
            if (tick % (1000 / TICK_MILLIS) == 0) {
                tree.noteDescendants(); // The watchdog's own list would be lost if it were killed.
            }
            if (!ended && process.waitFor(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
                ended = true;
                watchdog.commandEnded();
            }
            passOnDeadline(hold);
            if (deadline - grace / 2 - System.nanoTime() < 0) {
                tree.kill(); // The watchdog is late; it may be frozen.
                return Outcome.OUT_OF_TIME;
            }
        }
        Outcome outcome = watchdog.outcome();
        if (outcome == Outcome.WATCHDOG_KILLED) {
            tree.kill();
        }
        return outcome;
    }

    private void passOnDeadline(Hold hold) {
        // The clock is read first, so a pause between these two lines can only make the deadline earlier.
        long now = System.nanoTime();
        Duration left = hold.validFor();
        if (left.isZero()) {
            watchdog.holdLost();
        } else if (now + left.toNanos() - deadline > TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS)) {
            // A store may trust a renewal for less than the lease, so the grace follows what it really gives.
            grace = Math.max(grace, Math.min(left.toNanos() / 10, LONGEST_GRACE));
            deadline = now + left.toNanos();
            watchdog.validUntil(deadline, grace);
        }
    }

    /** Adds the token, and removes what the launcher set for this JVM alone. */
    private static void prepareEnvironment(Map<String, String> environment, Hold hold) {
        environment.put("BATON_TOKEN", Long.toString(hold.token()));
        environment.remove("_JAVA_SR_SIGNUM");
        String locale = environment.remove("BATON_CALLER_LC_ALL");
        if (locale != null) {
            environment.compute("LC_ALL", (variable, ours) -> locale.isEmpty() ? null : locale);
        }
    }

    @Override
    public void close() {
        watchdog.close();
    }
}
