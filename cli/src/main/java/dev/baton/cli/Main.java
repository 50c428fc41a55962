package dev.baton.cli;

import dev.baton.cli.common.Failure;
import dev.baton.cli.common.Logging;
import dev.baton.cli.demo.DemoCommand;
import dev.baton.cli.inspect.DoctorCommand;
import dev.baton.cli.inspect.LsCommand;
import dev.baton.cli.inspect.ResetCommand;
import dev.baton.cli.inspect.RevokeCommand;
import dev.baton.cli.inspect.ShowCommand;
import dev.baton.cli.inspect.TopCommand;
import dev.baton.cli.run.RunCommand;
import dev.baton.support.AsyncLogger;
import dev.baton.support.Durations;
import dev.baton.terminal.Terminal;
import java.time.Duration;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The entry point, which the launcher script starts. */
@Command(
        name = "baton",
        description = "Locks that work across processes and machines.",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Main.class,
        sortOptions = false,
        sortSynopsis = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            RunCommand.class,
            LsCommand.class,
            ShowCommand.class,
            TopCommand.class,
            RevokeCommand.class,
            ResetCommand.class,
            DoctorCommand.class,
            DemoCommand.class,
            CompletionCommand.class,
            HelpCommand.class
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  baton demo",
            "  export BATON_STORE=redis://127.0.0.1:6379",
            "  baton run backup --wait 30s -- ./backup.sh",
            "  baton show backup",
            "  baton run --help"
        })
public final class Main implements IVersionProvider {
    /** Runs one subcommand and exits with its status. */
    public static void main(String[] args) {
        Logging.showOnlyBaton();
        int status = execute(args);
        AsyncLogger.flush(Duration.ofSeconds(1));
        // A script must not mistake a part of the output for all of it.
        boolean cutOff = Terminal.OUT.checkError();
        System.exit(cutOff && status == 0 ? Failure.FAILED : status);
    }

    private static int execute(String[] args) {
        for (int i = 0; i < args.length; i++) {
            // The JVM puts U+FFFD for bytes that it cannot decode, which would merge names and alter arguments.
            if (args[i].indexOf('\uFFFD') >= 0) {
                return new Failure(Failure.USAGE, "Argument " + (i + 1) + " cannot be read as UTF-8").report();
            }
        }
        CommandLine baton = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, Main::duration)
                .setColorScheme(Help.defaultColorScheme(Terminal.hasColour() ? Help.Ansi.ON : Help.Ansi.OFF))
                .setOut(Terminal.OUT)
                .setParameterExceptionHandler(UsageErrors::report)
                .setExecutionExceptionHandler(
                        (failure, command, parsed) -> Failure.of(failure).report());
        if (args.length == 0) {
            baton.usage(System.err, Help.Ansi.OFF);
            return Failure.USAGE;
        }
        return baton.execute(args);
    }

    @SuppressWarnings("UnusedException") // picocli shows a plain message only for this type, which takes no cause.
    private static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(
                    UsageErrors.looksLikeUri(text) ? "a URI is not a duration" : e.getMessage());
        }
    }

    @Override
    public String[] getVersion() {
        String version = Main.class.getPackage().getImplementationVersion();
        return new String[] {"baton " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
}
