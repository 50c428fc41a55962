package dev.baton.testkit.servers;

import dev.baton.testkit.Child;
import dev.baton.testkit.Ports;
import dev.baton.testkit.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One server process, which keeps its port and its directory through restarts. */
public abstract class Server implements Topology {
    private final String name;
    private final int port = Ports.reserve();
    private final Path directory;
    private volatile @Nullable Child process;

    protected Server(String name) {
        this.name = name;
        directory = Scratch.directory(name);
    }

    /** Starts the servers side by side and waits for all of them. If one fails, none is left. */
    public static void startAll(List<? extends Server> servers) {
        try {
            servers.forEach(Server::launch);
            servers.forEach(Server::awaitReady);
        } catch (RuntimeException e) {
            servers.forEach(Server::close);
            throw e;
        }
    }

    public static <S extends Server> S started(S server) {
        startAll(List.of(server));
        return server;
    }

    public static String addresses(List<? extends Server> servers) {
        return servers.stream().map(Server::address).collect(Collectors.joining(","));
    }

    /** Creates {@link #data()}, as an empty server needs it. */
    protected abstract void initialize();

    protected abstract List<String> command();

    protected abstract boolean isReady();

    public int port() {
        return port;
    }

    /** Returns {@code 127.0.0.1:port}. */
    public String address() {
        return Ports.HOST + ":" + port;
    }

    @Override
    public List<Server> servers() {
        return List.of(this);
    }

    /** Returns what the current or last process has logged. */
    public String log() {
        return process().output();
    }

    /** Returns whether the process exists, frozen or not. */
    public boolean isAlive() {
        Child current = process;
        return current != null && current.isAlive();
    }

    /** Ends the server with kill -9. */
    public void kill() {
        if (isAlive()) {
            process().kill();
        }
    }

    /** Stops the server with SIGSTOP: connections stay open, and nothing is answered. */
    public void freeze() {
        process().freeze();
    }

    public void thaw() {
        process().thaw();
    }

    /** Kills the server if it is alive, starts it with what it had written to disk, and waits until it answers. */
    public void restart() {
        kill();
        launch();
        awaitReady();
    }

    /** Like {@link #restart}, but with all data lost. */
    public void restartEmpty() {
        kill();
        Scratch.delete(data());
        restart();
    }

    @Override
    public void close() {
        kill();
        Scratch.delete(directory);
    }

    @Override
    public String toString() {
        return name + ":" + port;
    }

    /** Holds the configuration, which outlasts the data. */
    public final Path directory() {
        return directory;
    }

    public final Path data() {
        return directory.resolve("data");
    }

    public final Child process() {
        return Objects.requireNonNull(process, "The server was never started");
    }

    public final void launch() {
        if (!Files.exists(data())) {
            initialize();
        }
        process = Child.start(new ProcessBuilder(command()).directory(directory.toFile()));
    }

    public final void awaitReady() {
        process().await("start " + this, this::isReady);
    }
}
