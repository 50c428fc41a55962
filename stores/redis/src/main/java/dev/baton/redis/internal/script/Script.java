package dev.baton.redis.internal.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.baton.redis.internal.connection.Connection;
import dev.baton.redis.internal.connection.Guard;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.connection.ServerClock;
import dev.baton.redis.internal.topology.KeyLayout;
import dev.baton.spi.StoreContext;
import io.lettuce.core.codec.Base16;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The store's Lua script, and how a batch is passed to it. {@code main.lua} describes the arguments and the reply. */
public final class Script {
    public static final int FORMAT = 1;

    // The first letter of a field says what kind of record it holds.
    public static final String NAME = "n";
    public static final String CLAIM = "c";
    public static final String CELL = "v";

    private static final byte[] SOURCE =
            link("main", "bucket", "guard", "uncontended", "records", "queue", "claims", "cells", "inspect", "sweep");
    private static final String DIGEST = Base16.digest(SOURCE);

    private final KeyLayout layout;
    private final List<byte[]> settings;

    Script(RedisRuntime runtime, KeyLayout layout) {
        StoreContext context = runtime.context;
        String publish = layout.isSharded() ? "SPUBLISH" : "PUBLISH";
        this.layout = layout;
        Guard guard = runtime.guard;
        this.settings = Stream.of(
                        context.clientId(),
                        context.lease().toMillis(),
                        guard.time().toMillis(),
                        publish,
                        guard.coversFailover() ? 1 : 0)
                .map(setting -> setting.toString().getBytes(UTF_8))
                .toList();
    }

    /** Redis has no {@code require}. This one runs each file in a scope of its own, at most once for each call. */
    private static byte[] link(String... files) {
        String branches = Stream.of(files)
                .map(file -> "if file == '" + file + "' then\n" + read(file) + "end\n")
                .collect(joining());
        return """
                local modules, require = {}
                local function run(file) %s end
                function require(file)
                  modules[file] = modules[file] or run(file)
                  return modules[file]
                end
                return run('main')
                """.formatted(branches).getBytes(UTF_8);
    }

    public static String read(String file) {
        try (InputStream source = Objects.requireNonNull(Script.class.getResourceAsStream(file + ".lua"), file)) {
            return new String(source.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Connection.Command<List<Object>> call(
            int bucket, ServerClock clock, long confirmedAt, List<Operation> batch, boolean withSource) {
        CommandArgs<String, String> arguments = new CommandArgs<>(StringCodec.UTF8);
        (withSource ? arguments.add(SOURCE) : arguments.add(DIGEST))
                .add(1)
                .add(layout.keys().get(bucket));
        settings.forEach(arguments::add);
        arguments.add(clock.at(System.nanoTime())).add(clock.at(confirmedAt));
        batch.forEach(operation -> operation.writeTo(arguments));
        CommandType type = withSource ? CommandType.EVAL : CommandType.EVALSHA;
        return redis -> redis.dispatch(type, new NestedMultiOutput<>(StringCodec.UTF8), arguments);
    }
}
