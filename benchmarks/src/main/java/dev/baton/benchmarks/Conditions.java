package dev.baton.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.support.Durations;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** What a reader needs to know to judge a figure: versions, hardware and the length of the run. */
final class Conditions {
    private static final Path CPU_INFO = Path.of("/proc/cpuinfo");

    private Conditions() {}

    static String describe(RunningStore store, Schedule schedule) {
        try (InputStream libraries = Objects.requireNonNull(Conditions.class.getResourceAsStream("libraries.txt"))) {
            return "Server %s; %s; Java %s on %s, %d cores of %s; %d rounds of %s%s."
                    .formatted(
                            store.version(),
                            new String(libraries.readAllBytes(), UTF_8).strip(),
                            System.getProperty("java.version"),
                            System.getProperty("os.name"),
                            Runtime.getRuntime().availableProcessors(),
                            processor(),
                            schedule.rounds,
                            Durations.format(schedule.round()),
                            store.forBaton("").replaceFirst("[?&]", "; "));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String processor() throws IOException {
        String known = Files.exists(CPU_INFO) ? Files.readString(CPU_INFO) : "";
        return known.lines()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
    }
}
