package dev.baton.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Cleans up after this JVM however it ends, kill -9 included. A shell reads the current list of process ids from a pipe;
 * when the pipe closes, it kills those on the last list and removes the scratch directory.
 */
final class ExitCleanup {
    private static final String SCRIPT = """
            trap '' HUP INT TERM
            while read -r line; do pids=$line; done
            [ -z "$pids" ] || { kill -KILL $pids; sleep 1; }
            rm -rf "$1"
            """;

    static final ExitCleanup INSTANCE = new ExitCleanup();

    private final Set<Long> pids = new HashSet<>();
    private final Path scratch;
    private final Process shell;

    private ExitCleanup() {
        try {
            scratch = Files.createTempDirectory("baton-");
            // A server that runs as another user must be able to reach its own directory.
            Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwx--x--x"));
            shell = new ProcessBuilder("sh", "-c", SCRIPT, "baton-reaper", scratch.toString())
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start the shell that cleans up child processes", e);
        }
    }

    Path scratch() {
        return scratch;
    }

    synchronized void watch(long pid) {
        pids.add(pid);
        publish();
    }

    /** Must follow a process's end promptly, because its id can be given to another. */
    synchronized void forget(long pid) {
        pids.remove(pid);
        publish();
    }

    private void publish() {
        String line = pids.stream().map(String::valueOf).collect(Collectors.joining(" ", "", "\n"));
        try {
            shell.getOutputStream().write(line.getBytes(US_ASCII));
            shell.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException("The shell that cleans up child processes has gone", e);
        }
    }
}
