package dev.baton.torture.faults;

import com.google.gson.Gson;
import dev.baton.testkit.Child;
import dev.baton.testkit.ChildJvm;
import dev.baton.testkit.Scratch;
import dev.baton.testkit.servers.Route;
import dev.baton.torture.worker.Plan;
import dev.baton.torture.worker.Worker;
import dev.baton.torture.worker.WorkerCommand;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The place of one worker, with its own route to the store and its own clock. A killed worker's successor takes it over. */
public final class WorkerSlot implements AutoCloseable {
    private static final int MAX_SKEW_SECONDS = 3 * 3600;

    private final char letter;
    private final Route route;
    private final @Nullable SkewedClock clock;
    private final Function<String, Plan> planFor;
    private final Path logs;
    private int generation;
    private @Nullable Child process;

    WorkerSlot(char letter, Route route, @Nullable SkewedClock clock, Function<String, Plan> planFor, Path logs) {
        this.letter = letter;
        this.route = route;
        this.clock = clock;
        this.planFor = planFor;
        this.logs = logs;
    }

    /** Returns the name of the current worker: A1, then A2 after a kill, and so on. */
    public String worker() {
        return String.valueOf(letter) + generation;
    }

    public Child process() {
        return Objects.requireNonNull(process, "The worker was never started");
    }

    Route route() {
        return route;
    }

    void start() {
        generation++;
        ProcessBuilder builder = new ProcessBuilder(ChildJvm.command(
                List.of(
                        "-Xmx128m",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        "-Dorg.slf4j.simpleLogger.log.dev.baton=info",
                        "-Dorg.slf4j.simpleLogger.showDateTime=true",
                        // A killed JVM does not remove the native libraries that it has unpacked.
                        "-Djava.io.tmpdir=" + Scratch.directory("worker")),
                Worker.class.getName(),
                new Gson().toJson(planFor.apply(worker()))));
        // In our process group, a frozen worker would get SIGHUP and SIGCONT when the shell that launched us ends.
        builder.command().add(0, "setsid");
        if (clock != null) {
            builder.environment().putAll(clock.environment());
        }
        process = Child.start(builder);
    }

    public void send(WorkerCommand command, String argument) {
        process().send(command + " " + argument);
    }

    void skewClock(Random random) {
        if (clock != null) {
            clock.setAhead(random.nextInt(-MAX_SKEW_SECONDS, MAX_SKEW_SECONDS));
        }
    }

    void kill() {
        if (process != null) {
            process.kill();
            SkewedClock.cleanUpAfter(process.pid());
            Scratch.write(logs.resolve(worker() + ".log"), process.output());
        }
    }

    @Override
    public void close() {
        kill();
        route.close();
    }
}
