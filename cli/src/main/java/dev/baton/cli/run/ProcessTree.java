package dev.baton.cli.run;

import dev.baton.cli.common.TempDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The command and all its descendants.
 *
 * <p>A process group cannot identify them. The command must stay in the caller's group to use the terminal, and a child
 * can leave a group. Parent links are not enough either, because an orphan gets a new parent. So the command also gets two
 * marks that its descendants inherit: an environment variable and an open file. A process that keeps either one is found.
 */
final class ProcessTree {
    private static final int DESCRIPTOR = 7;
    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(20);

    private final Path file;
    private final String variable;

    /** Parents come first, so that a shell is stopped before it can react to the end of its child. */
    private final Set<ProcessHandle> members = new LinkedHashSet<>();

    private @Nullable ProcessHandle root;

    ProcessTree(TempDirectory temp) {
        String id = temp.path().getFileName().toString().replaceAll("\\D", "");
        // Each run has a variable of its own, so that runs can be nested.
        variable = "BATON_RUN_" + id;
        file = temp.path().resolve(variable);
    }

    /**
     * Prepares the command, with both marks. It cannot start once the temporary directory is deleted, because the shell
     * then fails to open the file. The shell only passes the words on, and never reads them as code.
     */
    ProcessBuilder prepare(List<String> command) throws IOException {
        Files.createDirectories(file.getParent()); // The system may have removed it during a long wait.
        Files.createFile(file);
        // Java 17 starts its children with SIGQUIT blocked, and dash unblocks all signals when it runs a program.
        String script = "/bin/sh -c :; exec " + DESCRIPTOR + "<\"$" + variable + "\" && exec \"$@\"";
        List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", script, "baton"));
        words.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(words);
        builder.environment().put(variable, file.toString());
        return builder;
    }

    void setRoot(long pid) {
        ProcessHandle.of(pid).ifPresent(process -> {
            root = process;
            members.add(process);
        });
    }

    /** Remembers the command's present descendants, in case they lose both their parent and their marks. */
    void noteDescendants() {
        members.removeIf(member -> !member.isAlive());
        if (root != null && root.isAlive()) {
            root.descendants().forEach(members::add);
        }
    }

    /** Sends SIGTERM to all. */
    void terminate() {
        search();
        members.forEach(ProcessHandle::destroy);
    }

    /** Sends SIGKILL until none is left. That includes waiting for any that this user may not signal. */
    void kill() {
        noteDescendants(); // After a parent is killed, its children can no longer be found through it.
        members.forEach(ProcessHandle::destroyForcibly);
        while (!hasEnded()) {
            members.forEach(ProcessHandle::destroyForcibly);
            LockSupport.parkNanos(PAUSE);
        }
    }

    /** Tells whether all have ended by this reading of {@link System#nanoTime}. */
    boolean awaitEnd(long until) {
        while (!hasEnded()) {
            long left = until - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            LockSupport.parkNanos(Math.min(left, PAUSE));
        }
        return true;
    }

    /** Searches twice, because one search misses the child of a process that forks and exits during it. */
    boolean hasEnded() {
        boolean found = search();
        return !found && !search();
    }

    /** Brings the members up to date, and tells whether any still runs. */
    private boolean search() {
        members.removeIf(member -> !member.isAlive());
        Map<Long, List<ProcessHandle>> children = new HashMap<>();
        ProcessHandle.allProcesses().forEach(process -> {
            process.parent()
                    .ifPresent(parent -> children.computeIfAbsent(parent.pid(), pid -> new ArrayList<>())
                            .add(process));
            if (!members.contains(process) && isMarked(new ProcFiles(process.pid()))) {
                members.add(process);
            }
        });
        Deque<ProcessHandle> parents = new ArrayDeque<>(members);
        while (!parents.isEmpty()) {
            for (ProcessHandle child : children.getOrDefault(parents.remove().pid(), List.of())) {
                if (members.add(child)) {
                    parents.add(child);
                }
            }
        }
        return members.stream().anyMatch(member -> !new ProcFiles(member.pid()).isZombie());
    }

    private boolean isMarked(ProcFiles process) {
        return process.hasVariable(variable) || process.openFile(DESCRIPTOR).contains(variable);
    }
}
