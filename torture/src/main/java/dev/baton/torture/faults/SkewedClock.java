package dev.baton.torture.faults;

import dev.baton.testkit.Scratch;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A wrong time of day for one process, through libfaketime. Its monotonic clock, which times the history, stays true. */
final class SkewedClock {
    private final Path library = findLibrary();
    private final Path offset = Scratch.directory("clock").resolve("offset");

    private static Path findLibrary() {
        File[] architectures = Objects.requireNonNullElse(new File("/usr/lib").listFiles(), new File[0]);
        return Stream.concat(
                        Stream.of(architectures).map(File::toPath),
                        Stream.of("/usr/lib", "/usr/lib64", "/usr/local/lib").map(Path::of))
                .map(directory -> directory.resolve("faketime/libfaketimeMT.so.1"))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "Skewing the workers' clocks needs libfaketime, which bin/test installs"));
    }

    /** Puts the clock this far ahead. A running process notices within a second. */
    void setAhead(long seconds) {
        Path next = Scratch.write(offset.resolveSibling("next"), (seconds < 0 ? "" : "+") + seconds + "\n");
        try {
            Files.move(next, offset, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Map<String, String> environment() {
        return Map.of(
                "LD_PRELOAD", library.toString(),
                "FAKETIME_TIMESTAMP_FILE", offset.toString(),
                "FAKETIME_CACHE_DURATION", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                // This workaround would make every timed wait of the JVM return at once.
                "FAKETIME_FORCE_MONOTONIC_FIX", "0");
    }

    /** Removes the shared memory that libfaketime leaves behind when its process is killed. */
    static void cleanUpAfter(long pid) {
        Scratch.delete(Path.of("/dev/shm/faketime_shm_" + pid));
        Scratch.delete(Path.of("/dev/shm/sem.faketime_sem_" + pid));
    }
}
