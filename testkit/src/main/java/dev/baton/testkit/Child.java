package dev.baton.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A child process that can be frozen and killed, and that dies with this JVM, however that ends. */
public final class Child implements AutoCloseable {
    private final Process process;
    private final Path output;
    /** Frozen descendants cannot notice that their parent has died, so the clean-up at exit must know of them. */
    private final List<ProcessHandle> frozenDescendants = new ArrayList<>();

    private Child(Process process, Path output) {
        this.process = process;
        this.output = output;
    }

    public static Child start(List<String> command) {
        return start(new ProcessBuilder(command));
    }

    /** Starts a process whose standard output and error both go to {@link #output()}. */
    public static Child start(ProcessBuilder builder) {
        Path output = Scratch.directory("child").resolve("output");
        try {
            Process process = builder.redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            ExitCleanup.INSTANCE.watch(process.pid());
            process.onExit().thenRun(() -> ExitCleanup.INSTANCE.forget(process.pid()));
            return new Child(process, output);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start " + builder.command().get(0), e);
        }
    }

    /** Runs a command to its end and returns its output, or throws if it fails. */
    public static String run(List<String> command) {
        try (Child child = start(command)) {
            if (child.awaitExit() != 0) {
                throw new IllegalStateException(command.get(0) + " failed:\n" + child.output());
            }
            return child.output();
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Returns all that the process has printed so far. */
    public String output() {
        try {
            return new String(Files.readAllBytes(output), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a line to the process's standard input. */
    public void send(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            // A process describes itself by its id and its exit status.
            throw new UncheckedIOException(process + " takes no input; it printed:\n" + output(), e);
        }
    }

    /** Closes the process's standard input. */
    public void closeInput() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the first complete line of output that contains a text, and returns it. */
    public String awaitLine(String text) {
        await("print \"" + text + "\"", () -> line(text).isPresent());
        return line(text).orElseThrow();
    }

    private Optional<String> line(String text) {
        String all = output();
        return all.substring(0, all.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.contains(text))
                .findFirst();
    }

    /** Waits for a condition. Fails with the process's output if it ends first, or after two minutes. */
    public void await(String goal, BooleanSupplier reached) {
        boolean ended = Poll.within(Poll.LONGEST_WAIT, () -> !isAlive() || reached.getAsBoolean());
        if (!ended || (!isAlive() && !reached.getAsBoolean())) {
            throw new IllegalStateException("Process " + pid() + " did not " + goal + "; it printed:\n" + output());
        }
    }

    /** Waits for the process to end, and returns its exit status. */
    public int awaitExit() {
        await("end", () -> !isAlive());
        return process.exitValue();
    }

    /** Sends a signal, such as {@code TERM}, to this process alone. */
    public void signal(String name) {
        signal(name, List.of(process.toHandle()));
    }

    /** Stops the process and its descendants with SIGSTOP. */
    public synchronized void freeze() {
        signal("STOP");
        process.descendants().forEach(frozenDescendants::add);
        frozenDescendants.forEach(descendant -> ExitCleanup.INSTANCE.watch(descendant.pid()));
        signal("STOP", frozenDescendants);
    }

    public synchronized void thaw() {
        signal("CONT", frozenDescendants);
        forgetFrozenDescendants();
        signal("CONT");
    }

    /** Ends the process and its descendants with SIGKILL, and waits until it has gone. */
    public synchronized void kill() {
        List<ProcessHandle> descendants = isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
        forgetFrozenDescendants();
    }

    private void forgetFrozenDescendants() {
        frozenDescendants.forEach(descendant -> ExitCleanup.INSTANCE.forget(descendant.pid()));
        frozenDescendants.clear();
    }

    private static void signal(String name, List<ProcessHandle> targets) {
        List<String> pids = targets.stream()
                .filter(ProcessHandle::isAlive)
                .map(target -> String.valueOf(target.pid()))
                .toList();
        if (pids.isEmpty()) {
            return;
        }
        Stream<String> kill = Stream.of("sh", "-c", "kill -s \"$@\"", "kill", name);
        try {
            new ProcessBuilder(Stream.concat(kill, pids.stream()).toList())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot send SIG" + name, e);
        }
    }

    @Override
    public void close() {
        kill();
    }
}
