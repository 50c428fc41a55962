package dev.baton.cli.common;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.inspect.Inspector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a store and a namespace in it. */
public final class StoreOptions {
    private static final Pattern IN_MEMORY =
            Pattern.compile("(?i)mem:|jdbc:h2:mem:|jdbc:sqlite:($|\\?|(file:)?:memory:|.*[?&]mode=memory)");

    @Option(
            names = "--store",
            paramLabel = "URI",
            order = 50,
            description = "The store. Default: $BATON_STORE, or else a SQLite file on this machine.")
    private @Nullable String uri;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            order = 51,
            description = "The set of locks within the store. Default: default.")
    private String namespace = "default";

    /** Returns the URI that the user gave, by option or environment. */
    public Optional<String> chosenUri() {
        Optional<String> chosen = Optional.ofNullable(uri)
                .or(() -> Optional.ofNullable(System.getenv("BATON_STORE")).filter(value -> !value.isBlank()));
        if (chosen.isPresent() && IN_MEMORY.matcher(chosen.get().strip()).lookingAt()) {
            throw new Failure(
                    Failure.USAGE, "An in-memory store is private to one process. Give a server or a SQLite file");
        }
        chosen.ifPresent(Messages::hidePasswordsOf);
        return chosen;
    }

    public String namespace() {
        return namespace;
    }

    /** Returns a builder for the chosen store, or else for the user's own SQLite file, with a note that says so. */
    public BatonBuilder builder(LeaseOption lease) {
        return withStore(Baton.builder().lease(lease.lease()));
    }

    public BatonBuilder builder() {
        return withStore(Baton.builder());
    }

    private BatonBuilder withStore(BatonBuilder builder) {
        return builder.namespace(namespace).store(chosenUri().orElseGet(StoreOptions::localStore));
    }

    /** Connects without writing anything. */
    public Inspector inspect() {
        return builder().inspect();
    }

    /** Returns the URI of a SQLite file, whatever characters its path has. */
    public static String sqlite(Path file) {
        return "jdbc:sqlite:file:" + file.toUri().getRawPath();
    }

    @SuppressWarnings("UnusedException") // The user gets one line, which quotes the cause.
    private static String localStore() {
        Path state = Path.of(System.getenv().getOrDefault("XDG_STATE_HOME", ""));
        if (!state.isAbsolute()) {
            state = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".local", "state");
        }
        try {
            Path file = Files.createDirectories(state.resolve("baton")).resolve("locks.db");
            Messages.print("No --store or BATON_STORE: using " + file + ", whose locks cover this machine only");
            return sqlite(file);
        } catch (IOException e) {
            throw new Failure(Failure.UNAVAILABLE, "Cannot create the local store (" + e + "). Give --store");
        }
    }
}
