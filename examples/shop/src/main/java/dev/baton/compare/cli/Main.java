package dev.baton.compare.cli;

import dev.baton.compare.Approach;
import dev.baton.compare.servers.Instance;
import dev.baton.support.Redactor;
import java.util.Arrays;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The {@code shop} command. */
@Command(
        name = "shop",
        description = "A stock service with every way to stop overselling.",
        subcommands = {CompareCommand.class, ServeCommand.class})
public final class Main {
    private static final int COULD_NOT_RUN = 3;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .registerConverter(Approach.class, Main::approach)
                .setParameterExceptionHandler(Main::explainUsage)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println("shop: " + Instance.explain(failure));
                    return COULD_NOT_RUN;
                });
    }

    /** picocli quotes the arguments that it could not place, and a misplaced address may hold a password. */
    private static int explainUsage(ParameterException problem, String[] args) {
        String message = String.valueOf(problem.getMessage());
        for (String arg : args) {
            message = new Redactor(arg).redact(message);
        }
        CommandLine command = problem.getCommandLine();
        command.getErr()
                .println(
                        "shop: " + message + " (see " + command.getCommandSpec().qualifiedName() + " --help)");
        return CommandLine.ExitCode.USAGE;
    }

    private static Approach approach(String text) {
        return Arrays.stream(Approach.values())
                .filter(approach ->
                        approach.toString().equalsIgnoreCase(text.strip().replace('_', '-')))
                .findAny()
                .orElseThrow(() -> new TypeConversionException("choose from " + Arrays.toString(Approach.values())));
    }
}
