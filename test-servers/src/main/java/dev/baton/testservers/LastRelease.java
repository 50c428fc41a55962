package dev.baton.testservers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the last released Baton in this JVM, beside today's. {@code bin/build-release} builds its jars. */
public final class LastRelease {
    public static final String VERSION = "0.1.0";

    private final ClassLoader loader;

    /**
     * Prepares to run code on the release.
     *
     * @param shared the caller's types through which it talks to that code. They must not mention Baton's own types
     */
    public LastRelease(Class<?>... shared) {
        List<URL> classPath = new ArrayList<>();
        try {
            for (Path jar : jars()) {
                classPath.add(jar.toUri().toURL());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        classPath.add(shared[0].getProtectionDomain().getCodeSource().getLocation());
        loader = new URLClassLoader(classPath.toArray(URL[]::new), new WithoutBaton(List.of(shared)));
    }

    /** Returns the jars of the release's libraries. */
    public static List<Path> jars() throws IOException {
        Path folder = Path.of(System.getProperty("user.home"), ".cache", "baton", "releases", VERSION);
        if (!Files.isDirectory(folder)) {
            throw new IllegalStateException("Baton " + VERSION + " has not been built. Run bin/build-release.");
        }
        try (Stream<Path> jars = Files.list(folder)) {
            return jars.toList();
        }
    }

    /** Loads a class again, so that it uses the release, and calls its public constructor that takes a store's URI. */
    public <T> T connect(Class<T> sharedType, Class<? extends T> client, String uri) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return sharedType.cast(loader.loadClass(client.getName())
                    .getConstructor(String.class)
                    .newInstance(uri));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Baton " + VERSION + " could not connect", e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /** Offers the other libraries on the class path, but hides today's Baton. */
    private static final class WithoutBaton extends ClassLoader {
        private final List<String> shared;

        WithoutBaton(List<Class<?>> shared) {
            super(LastRelease.class.getClassLoader());
            this.shared = shared.stream().map(Class::getName).toList();
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (isBatons(name) && !shared.contains(name)) {
                throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
        }

        @Override
        public @Nullable URL getResource(String name) {
            return isBatons(name) ? null : super.getResource(name);
        }

        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            return isBatons(name) ? Collections.emptyEnumeration() : super.getResources(name);
        }

        private static boolean isBatons(String name) {
            return name.replace('/', '.').contains("dev.baton.");
        }
    }
}
