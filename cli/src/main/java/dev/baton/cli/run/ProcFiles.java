package dev.baton.cli.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What Linux tells about a process beyond {@link ProcessHandle}. Everything is empty on other systems, or if it may not be read. */
record ProcFiles(long pid) {
    boolean hasVariable(String name) {
        return ("\0" + read("environ")).contains("\0" + name + "=");
    }

    String openFile(int descriptor) {
        try {
            return Files.readSymbolicLink(path("fd/" + descriptor)).toString();
        } catch (IOException e) {
            return "";
        }
    }

    /** A zombie counts as alive to Java, until its parent collects its exit status. */
    boolean isZombie() {
        // A process whose first thread has ended shows as a zombie too, while its other threads run on.
        return stat(3).equals("Z") && stat(20).equals("1");
    }

    String processGroup() {
        return stat(5);
    }

    /** Returns a field by its number in proc(5). The second, which ends in a parenthesis, may hold anything. */
    private String stat(int field) {
        String stat = read("stat");
        return stat.isEmpty() ? "" : stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[field - 3];
    }

    private String read(String file) {
        try {
            return new String(Files.readAllBytes(path(file)), ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    private Path path(String file) {
        return Path.of("/proc", Long.toString(pid), file);
    }
}
