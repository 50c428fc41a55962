package dev.baton.cli.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.cli.common.TempDirectory;
import dev.baton.cli.run.Watchdog.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The holder's end of the pipes to its {@link Watchdog}. */
final class WatchdogProcess implements AutoCloseable {
    /**
     * Signals meant for the command must not reach the watchdog: it ignores those that it can, and leaves the process
     * group where setsid(1) exists. If it is killed all the same, as by "killall java", a second one finds its input
     * closed and stops the command.
     */
    private static final String LAUNCH = """
            trap '' HUP INT QUIT TERM TSTP USR1 ALRM
            exec $(command -v setsid) /bin/sh -c '"$@" || "$@" </dev/null' watchdog "$@"
            """;

    private final long launched = System.nanoTime();
    private final TempDirectory temp;
    private final Process process;
    private final PrintWriter messages;
    private final BufferedReader replies;

    WatchdogProcess(TempDirectory temp) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        "/bin/sh",
                        "-c",
                        LAUNCH,
                        "watchdog",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xrs",
                        "-Xmx64m",
                        "-Xlog:disable",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Watchdog.class.getName(),
                        temp.path().toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        // Options for the user's JVMs, such as an agent or a heap size, could keep this one from starting.
        builder.environment().keySet().retainAll(List.of("PATH", "LC_ALL", "LD_LIBRARY_PATH"));
        this.temp = temp;
        this.process = builder.start();
        this.messages = new PrintWriter(process.getOutputStream(), true, US_ASCII);
        this.replies = process.inputReader(US_ASCII);
    }

    /** Waits for the watchdog's clock reading. HotSpot's clock is the same in all processes, which this checks. */
    void awaitReady() throws IOException {
        String reply = replies.readLine();
        if (reply == null || !reply.matches("-?\\d+") || !process.isAlive()) {
            throw new IOException("the watchdog process is not running, so the command was not run");
        }
        long reading = Long.parseLong(reply);
        if (reading - launched < 0 || System.nanoTime() - reading < 0) {
            throw new IOException("the watchdog process has another clock, so the command was not run");
        }
    }

    void validUntil(long deadline, long grace) {
        messages.println(Watchdog.VALID + " " + deadline + " " + grace);
    }

    void follow(long pid) {
        messages.println(Watchdog.FOLLOW + " " + pid);
    }

    void commandEnded() {
        messages.println(Watchdog.ENDED);
    }

    /** To the watchdog, a lost hold is the same as a dead holder. */
    void holdLost() {
        messages.close();
    }

    boolean awaitExit(long millis) throws InterruptedException {
        return process.waitFor(millis, TimeUnit.MILLISECONDS);
    }

    /** Returns what the watchdog, which has exited, says that it did. */
    Outcome outcome() throws IOException {
        String reply = replies.readLine();
        for (Outcome outcome : Outcome.values()) {
            if (outcome.name().equals(reply)) {
                return outcome;
            }
        }
        return Outcome.WATCHDOG_KILLED;
    }

    @Override
    public void close() {
        messages.close();
        temp.delete();
    }
}
