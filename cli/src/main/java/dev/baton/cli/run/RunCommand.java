package dev.baton.cli.run;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.cli.common.Failure;
import dev.baton.cli.common.LeaseOption;
import dev.baton.cli.common.Logging;
import dev.baton.cli.common.StoreOptions;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import dev.baton.terminal.Terminal;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** flock(1) across machines. */
@Command(
        name = "run",
        customSynopsis = "baton run NAME [OPTIONS] -- COMMAND [ARGUMENT...]",
        description = {
            "Run a command while holding a lock.",
            "The command gets the fencing token in $BATON_TOKEN. It is stopped, with all that it started, before the"
                    + " lock can pass to anyone else."
        },
        exitCodeListHeading = "%nExit status, if not the command's own:%n",
        exitCodeList = {
            " 2:wrong usage",
            "69:the store is unavailable",
            "74:the lock was lost",
            "75:someone else has the lock"
        },
        footer = {
            "  baton run migrate --wait 5m -- ./migrate.sh",
            "  baton run backup --no-wait -- tar czf backup.tgz data",
            "  baton run transcode --permits 3 -- ffmpeg -i in.mov out.mp4",
            "  baton run report --once-per 1h -- ./report.sh"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RunCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "NAME", description = "The lock's name.")
    private String name;

    @Parameters(
            index = "1..*",
            paramLabel = "COMMAND",
            parameterConsumer = AllTheRest.class,
            description = "The program and its arguments; not shell code.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--wait", paramLabel = "DURATION", description = "Give up after this long. Default: never.")
    private @Nullable Duration wait;

    @Option(names = "--no-wait", description = "Give up at once if someone else has the lock.")
    private boolean noWait;

    @Option(names = "--shared", description = "Run beside other --shared commands, but never beside an exclusive one.")
    private boolean shared;

    @Option(names = "--permits", paramLabel = "N", description = "Let up to N commands run at a time.")
    private @Nullable Integer permits;

    @Option(
            names = "--once-per",
            paramLabel = "DURATION",
            description = "Do nothing, and exit 0, if it is running or has started within this long, on any machine.")
    private @Nullable Duration period;

    @Mixin
    private final StoreOptions store = new StoreOptions();

    @Mixin
    private final LeaseOption lease = new LeaseOption();

    @Spec
    private CommandSpec spec;

    /** With the {@code --} forgotten, picocli would take a command's {@code -h} for a call for help, and exit 0. */
    static final class AllTheRest implements IParameterConsumer {
        @Override
        @SuppressWarnings("JdkObsolete") // The type is picocli's choice.
        public void consumeParameters(Stack<String> rest, ArgSpec parameter, CommandSpec command) {
            List<String> words = new ArrayList<>(rest);
            Collections.reverse(words);
            parameter.setValue(words);
            rest.clear();
        }
    }

    @Override
    public Integer call() throws IOException, ReflectiveOperationException {
        List<String> command = command();
        checkOptions();
        // Arguments may be secret, so operators see only the program's name.
        BatonBuilder builder = store.builder(lease).application("baton run " + new File(command.get(0)).getName());
        SignalRelay signals = SignalRelay.install();
        try (Supervisor supervisor = new Supervisor(command, signals);
                Baton baton = builder.connect()) {
            // An endless wait should say when it meets an outage. Any other ends with a line of its own.
            if (noWait || wait != null || period != null) {
                Logging.silence();
            }
            if (period != null) {
                runOncePer(period, baton, supervisor);
            } else {
                try (Hold hold = acquire(baton)) {
                    supervisor.run(hold);
                }
            }
        } catch (InterruptedException | RuntimeException e) {
            return signals.exitStatus(explain(e, signals));
        }
        return signals.exitStatus(0);
    }

    /** Reports a failure, and returns its status. */
    private static int explain(Exception problem, SignalRelay signals) {
        Failure failure = Failure.of(problem);
        for (Throwable suppressed : problem.getSuppressed()) {
            // The loss is why the command failed.
            if (suppressed instanceof LockLostException) {
                failure = Failure.of(suppressed);
            }
        }
        return signals.endedTheWait() ? failure.status() : failure.report();
    }

    private Hold acquire(Baton baton) throws InterruptedException {
        Duration limit = noWait ? Duration.ZERO : wait == null ? Durations.FOREVER : wait;
        if (permits != null) {
            return baton.semaphore(name, permits).acquire(1, limit);
        }
        return (shared ? baton.readWriteLock(name).readLock() : baton.lock(name)).acquire(limit);
    }

    private void runOncePer(Duration period, Baton baton, Supervisor supervisor) {
        boolean ran = baton.job(name).runOncePer(period, supervisor::run);
        // Skipping is what most machines do, and cron would mail any output.
        if (!ran && Terminal.errIsScreen() && !Thread.currentThread().isInterrupted()) {
            Terminal.note("Skipped: " + Names.quote(name) + " is held, or has run within " + Durations.format(period));
        }
    }

    /** Insists on the {@code --}, without which a forgotten or unquoted name would run the wrong program. */
    private List<String> command() {
        // A name that starts with a dash follows a first "--", and picocli then takes the second for a word.
        List<String> command = words.indexOf("--") == 0 ? words.subList(1, words.size()) : words;
        List<String> args = spec.commandLine().getParseResult().originalArgs();
        require(
                !command.isEmpty() && args.get(args.size() - command.size() - 1).equals("--"),
                "Give one name, then --, then the command: baton run NAME -- COMMAND...");
        require(!command.get(0).startsWith("-"), "Options go before the --, and the command after it");
        return command;
    }

    private void checkOptions() {
        Names.check(name);
        require(wait == null || !noWait, "Give either --wait or --no-wait");
        require(
                (shared ? 1 : 0) + (permits == null ? 0 : 1) + (period == null ? 0 : 1) <= 1,
                "Give only one of --shared, --permits and --once-per");
        require(permits == null || permits > 0, "--permits must be at least 1");
        require(period == null || period.toMillis() > 0, "--once-per must be at least 1ms");
        require(period == null || wait == null, "--once-per skips a run that is not due, so it takes no --wait");
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new Failure(Failure.USAGE, message);
        }
    }
}
