package dev.baton.cli.run;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.Hold;
import dev.baton.Job;
import dev.baton.JobResult;
import dev.baton.LockLostException;
import dev.baton.cli.common.Failure;
import dev.baton.cli.common.Formats;
import dev.baton.cli.common.LeaseOption;
import dev.baton.cli.common.Logging;
import dev.baton.cli.common.Messages;
import dev.baton.cli.common.StoreOptions;
import dev.baton.support.Durations;
import dev.baton.support.Names;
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

/** Runs a command under a lock, as flock(1) does, but across machines. */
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
            parameterConsumer = RemainingArguments.class,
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
            description =
                    "Skip the command, and exit 0, if any machine runs it now or has started it within this time.")
    private @Nullable Duration period;

    @Option(
            names = {"-q", "--quiet"},
            description = "Do not report an ordinary skip of --once-per, so that cron sends no mail.")
    private boolean quiet;

    @Mixin
    private final StoreOptions store = new StoreOptions();

    @Mixin
    private final LeaseOption lease = new LeaseOption();

    @Spec
    private CommandSpec spec;

    /** If the user forgets the {@code --}, picocli must not read the command's {@code -h} as its own option and exit 0. */
    static final class RemainingArguments implements IParameterConsumer {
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
            // A wait without a limit logs any outage that it meets. Other waits end with an error message of their own.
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
        Job job = baton.job(name);
        JobResult result = job.tryRunPer(period, supervisor::run);
        // On all machines but one, a skip is the usual result. Any other reason may mean that the run is missed
        // everywhere.
        boolean usual = result == JobResult.ALREADY_RAN;
        if (!result.ran() && result != JobResult.INTERRUPTED && !(quiet && usual)) {
            String last = job.lastRun()
                    .map(run -> ". The last run: " + Names.escape(Formats.run(run)))
                    .orElse("");
            Messages.print("Skipped " + Names.quote(name) + ", because " + result.description() + last);
        }
    }

    /** Requires the {@code --}. Without it, a forgotten or unquoted name would run the wrong program. */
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
        require(period != null || !quiet, "--quiet goes only with --once-per");
        require(period == null || wait == null, "--once-per skips a run that is not due, so it takes no --wait");
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new Failure(Failure.USAGE, message);
        }
    }
}
