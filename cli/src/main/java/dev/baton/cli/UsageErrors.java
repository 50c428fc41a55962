package dev.baton.cli;

import dev.baton.cli.common.Failure;
import java.net.URI;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns picocli's usage errors into one line. */
final class UsageErrors {
    private static final Pattern URI = Pattern.compile("(?i)://|jdbc:|password=|:[^@]{0,256}@");
    private static final Pattern OPTION_WITH_VALUE = Pattern.compile("^--?[\\w-]+=");

    private UsageErrors() {}

    /** picocli quotes the arguments that it could not place. A mistyped URI may have a password anywhere, so all of it is hidden. */
    static int report(ParameterException problem, String[] args) {
        String message = describe(problem);
        for (String arg : args) {
            String value = OPTION_WITH_VALUE.matcher(arg).replaceFirst("");
            if (looksLikeUri(value)) {
                message = message.replace(value, "<URI>");
            } else if (!value.equals(arg)) {
                message = message.replace(arg, arg.substring(0, arg.length() - value.length()) + "...");
            }
        }
        return new Failure(Failure.USAGE, message + " (" + hint(problem) + ")").report();
    }

    /** What follows an unknown option is left out: it may be the value of a {@code --password}. */
    private static String describe(ParameterException problem) {
        return problem instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()
                ? "Unknown option: '" + unmatched.getUnmatched().get(0) + "'"
                : String.valueOf(problem.getMessage()).replaceFirst("^Error: ", "");
    }

    private static String hint(ParameterException problem) {
        CommandLine command = problem.getCommandLine();
        if (problem instanceof UnmatchedArgumentException unmatched) {
            if (!unmatched.getSuggestions().isEmpty()) {
                return "did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?";
            }
            if (unmatched.isUnknownOption() && command.getParent() == null) {
                return "options go after the subcommand";
            }
        }
        return "see " + command.getCommandSpec().qualifiedName() + " --help";
    }

    static boolean looksLikeUri(String text) {
        return URI.matcher(text).find();
    }
}
