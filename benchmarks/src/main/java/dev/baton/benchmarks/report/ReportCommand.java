package dev.baton.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Puts saved results on Markdown pages, and leaves the rest of those pages as it is. */
@Command(name = "report", description = "Writes saved results into a Markdown page, and their chart beside it.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
public final class ReportCommand implements Callable<Integer> {
    private static final String BEGIN = "<!-- results -->";
    private static final String END = "<!-- end of results -->";
    private static final String CHART = "benchmarks.svg";

    @Option(
            names = "--page",
            required = true,
            paramLabel = "PAGE",
            description = "The page. What stands between " + BEGIN + " and " + END + " is replaced.")
    private Path page;

    @Option(
            names = "--summary",
            paramLabel = "PAGE",
            description = "Another page, which gets only the ratios to the fastest peers.")
    private @Nullable Path summaryPage;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Files from --save. For each store and workload, the last that has it counts.")
    private List<Path> files;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        try {
            List<Result> results = Results.merge(files);
            replace(
                    page,
                    "![Acquisitions a second in the main workloads](" + CHART + ")\n\n" + Tables.markdown(results));
            Files.writeString(page.resolveSibling(CHART), Chart.svg(results));
            if (summaryPage != null) {
                replace(summaryPage, Summary.markdown(results));
            }
            return 0;
        } catch (NoSuchFileException e) {
            throw new ParameterException(spec.commandLine(), "There is no file " + e.getFile(), e);
        } catch (IOException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
    }

    private static void replace(Path page, String figures) throws IOException {
        String text = Files.readString(page);
        int begin = text.indexOf(BEGIN);
        int end = text.indexOf(END);
        if (begin < 0 || end < begin) {
            throw new IOException(page + " needs the lines " + BEGIN + " and " + END);
        }
        Files.writeString(page, text.substring(0, begin) + BEGIN + "\n\n" + figures + "\n" + text.substring(end));
    }
}
