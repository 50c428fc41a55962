package dev.baton.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.cli.common.Failure;
import dev.baton.terminal.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import picocli.CommandLine.Option;

/** The question that comes before a change, and the option that skips it. */
final class Confirmation {
    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask first.")
    private boolean yes;

    /**
     * Shows what will be changed, and returns if the user agrees.
     *
     * @param refusal is the start of the error otherwise
     */
    void require(String heading, List<String> items, String question, String refusal) throws IOException {
        if (yes) {
            return;
        }
        Terminal.ERR.println(heading);
        items.forEach(item -> Terminal.ERR.println("  " + item));
        Terminal.ERR.printf("%s [y/N] ", question);
        String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        if (answer == null) {
            Terminal.ERR.println();
            throw new Failure(Failure.FAILED, refusal + ", because there was no answer. In a script, give --yes");
        } else if (!answer.strip().matches("(?i)y|yes")) {
            throw new Failure(Failure.FAILED, refusal);
        }
    }
}
