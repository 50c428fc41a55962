package dev.baton.cli;

import dev.baton.terminal.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print a completion script for bash and zsh.",
        footer = "  source <(baton completion)")
final class CompletionCommand implements Runnable {
    @Override
    public void run() {
        Terminal.OUT.print(AutoComplete.bash("baton", new CommandLine(new Main())));
    }
}
