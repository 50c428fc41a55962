package dev.baton.cli.inspect;

import dev.baton.StoreException;
import dev.baton.cli.common.Failure;
import dev.baton.cli.common.Logging;
import dev.baton.cli.common.Messages;
import dev.baton.cli.common.StoreOptions;
import dev.baton.inspect.Inspector;
import dev.baton.terminal.Style;
import dev.baton.terminal.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Redraws the locks with the longest waits. */
@Command(
        name = "top",
        description = {"Watch the locks, longest waits first.", "Press q to leave. In a pipe, it prints once."},
        footer = {"  baton top", "  baton top stock: --interval 5s"})
public final class TopCommand implements Callable<Integer> {
    private static final int LINES_IN_A_PIPE = 100;

    @Parameters(arity = "0..1", paramLabel = "PREFIX", description = "Watch only the names that start with this.")
    private String prefix = "";

    @Option(names = "--interval", paramLabel = "DURATION", description = "The time between updates. Default: 1s.")
    private Duration interval = Duration.ofSeconds(1);

    @Mixin
    private final StoreOptions store = new StoreOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (interval.toMillis() < 100) {
            throw new Failure(Failure.USAGE, "--interval must be at least 100ms");
        }
        try (Inspector inspector = store.inspect()) {
            if (!Terminal.outIsScreen()) {
                lines(inspector, LINES_IN_A_PIPE).forEach(Terminal.OUT::println);
                return 0;
            }
            Logging.silence();
            try (Screen screen = new Screen()) {
                do {
                    screen.draw(linesOrError(inspector, screen.height()));
                } while (!screen.awaitQuit(interval));
            }
        }
        return 0;
    }

    /** Operators watch most during an outage, so the view stays open then. */
    private List<String> linesOrError(Inspector inspector, int height) {
        try {
            return lines(inspector, height);
        } catch (StoreException e) {
            return List.of(Style.RED.apply("No answer; trying again"), Messages.clean(String.valueOf(e.getMessage())));
        }
    }

    private List<String> lines(Inspector inspector, int height) {
        Ranking ranking = new Ranking(height);
        inspector.locks(prefix).forEach(ranking::add);
        return ranking.lines();
    }
}
