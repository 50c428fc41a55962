package dev.baton.testservers.redis;

import dev.baton.testkit.Ports;
import dev.baton.testkit.Scratch;
import dev.baton.testkit.servers.Server;
import dev.baton.testservers.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * One Redis or Valkey process. It saves nothing by itself: {@link #restart()} brings back the last {@code SAVE}, unless
 * it was started with {@code "--appendonly", "yes"}.
 */
public class RedisServer extends Server {
    private final Program program;
    private final List<String> arguments;

    RedisServer(Program program, List<String> arguments) {
        super(program.label());
        this.program = program;
        this.arguments = new ArrayList<>(arguments);
        configure("");
    }

    /** Starts the system's Redis with further arguments, such as {@code "--maxmemory", "10mb"}. */
    public static RedisServer start(String... arguments) {
        return start(Program.REDIS, arguments);
    }

    public static RedisServer start(Program program, String... arguments) {
        return started(new RedisServer(program, List.of(arguments)));
    }

    /** Returns the URI, with the password if {@code --requirepass} was given. */
    @Override
    public String uri() {
        return "redis://" + credentials() + address();
    }

    /** Runs a command on a new connection, and returns the reply with one value on each line. */
    public String call(String... command) {
        return String.join("\n", values(command));
    }

    /**
     * Runs a command on a new connection, and returns the reply's values, with nested arrays flattened.
     *
     * @throws UncheckedIOException if the server does not answer, or answers with an error
     */
    public List<String> values(String... command) {
        try (Resp connection = new Resp(port())) {
            if (password().isPresent()) {
                connection.call("AUTH", password().get());
            }
            return connection.call(command);
        } catch (IOException e) {
            throw new UncheckedIOException(command[0] + " failed on " + this + ": " + e.getMessage(), e);
        }
    }

    /** Returns one field of {@code INFO}, or an empty string if there is none of that name. */
    public String info(String field) {
        return call("INFO")
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElse("");
    }

    /** Waits until this replica is a primary. A Sentinel that promotes it also kills its clients, whoever is asking. */
    public void awaitPromotion() {
        await("become a primary", this::isPrimary);
    }

    final boolean isPrimary() {
        return info("role").equals("master");
    }

    /** Waits for a condition on this server, through any errors that asking it gives meanwhile. */
    final void await(String goal, BooleanSupplier reached) {
        process().await(goal, () -> holds(reached));
    }

    private static boolean holds(BooleanSupplier condition) {
        try {
            return condition.getAsBoolean();
        } catch (UncheckedIOException e) {
            return false;
        }
    }

    final String credentials() {
        return password().map(password -> ":" + password + "@").orElse("");
    }

    private Optional<String> password() {
        int at = arguments.indexOf("--requirepass");
        return at < 0 ? Optional.empty() : Optional.of(arguments.get(at + 1));
    }

    final void addArguments(Object... more) {
        List.of(more).forEach(argument -> arguments.add(argument.toString()));
    }

    /** Sets what the server may later change by rewriting its file, such as whom it replicates. */
    final void configure(String text) {
        Scratch.write(configuration(), text);
    }

    private Path configuration() {
        return directory().resolve("redis.conf");
    }

    @Override
    protected final void initialize() {
        Scratch.write(data().resolve("empty"), "");
    }

    @Override
    protected final List<String> command() {
        List<String> command =
                new ArrayList<>(List.of(program.path(), configuration().toString()));
        command.addAll(List.of("--bind", Ports.HOST, "--port", String.valueOf(port()), "--dir", data().toString()));
        command.addAll(List.of("--save", "", "--repl-diskless-sync-delay", "0"));
        command.addAll(arguments);
        return command;
    }

    @Override
    protected final boolean isReady() {
        try {
            return call("PING").equals("PONG");
        } catch (UncheckedIOException e) {
            // A server whose default user is switched off is up all the same.
            return String.valueOf(e.getMessage()).contains("NOAUTH");
        }
    }
}
