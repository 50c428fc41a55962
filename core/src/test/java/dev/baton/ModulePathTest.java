package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

/** An application that is a module needs to require only Baton. */
class ModulePathTest {
    @Test
    void aModularApplicationTakesALock(@TempDir Path folder) throws Exception {
        Path descriptor = Files.writeString(folder.resolve("module-info.java"), "module app { requires dev.baton; }");
        Path main = Files.writeString(folder.resolve("Main.java"), """
                package app;
                public class Main {
                    public static void main(String[] args) {
                        try (var baton = dev.baton.Baton.connect("mem:")) {
                            var lock = baton.lock("x");
                            System.out.println("locked: " + lock.tryLock());
                            lock.unlock();
                        }
                    }
                }
                """);
        String modules = String.join(
                File.pathSeparator, location(Baton.class), location(Logger.class), location(Nullable.class));
        String classes = folder.resolve("classes").toString();

        assertThat(run("javac", "-p", modules, "-d", classes, descriptor.toString(), main.toString()))
                .isEmpty();
        assertThat(run("java", "-p", modules + File.pathSeparator + classes, "-m", "app/app.Main"))
                .contains("locked: true");
    }

    private static String location(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }

    private static String run(String tool, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", tool).toString());
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        return process.inputReader().lines().collect(Collectors.joining("\n"));
    }
}
