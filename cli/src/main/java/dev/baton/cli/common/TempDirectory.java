package dev.baton.cli.common;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private temporary directory without subdirectories. */
public record TempDirectory(Path path) {
    /**
     * Creates one, and has the SQLite driver unpack its native library there: the driver removes that file only when
     * the JVM exits normally.
     */
    public static TempDirectory create(String prefix) throws IOException {
        Path path = Files.createTempDirectory(prefix).toAbsolutePath();
        System.getProperties().putIfAbsent("org.sqlite.tmpdir", path.toString());
        return new TempDirectory(path);
    }

    /** Deletes as much as it can. Several processes may do so at once. */
    public void delete() {
        File[] files = path.toFile().listFiles();
        for (File file : files == null ? new File[0] : files) {
            file.delete();
        }
        path.toFile().delete();
    }
}
