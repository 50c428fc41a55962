package dev.baton.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.Hold;
import dev.baton.StaleTokenException;
import dev.baton.redis.internal.connection.Reply;
import dev.baton.redis.internal.script.Script;
import dev.baton.redis.internal.topology.KeyLayout;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisScriptingCommands;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes string keys in Redis on behalf of a hold, and refuses a holder once a successor has done either. A read
 * counts because the successor's next write depends on it. The hold may come from any store.
 *
 * <pre>{@code
 * RedisFence fence = RedisFence.on(connection);
 * try (Hold hold = baton.lock("stock:1001").acquire(wait)) {
 *     int left = Integer.parseInt(fence.get(hold, "stock:1001"));
 *     fence.set(hold, "stock:1001", String.valueOf(left - 1));
 * }
 * }</pre>
 *
 * <p>Check and access are one atomic step. The greatest token of each lock name is kept beside the data, in the hash
 * {@code baton:fence}; in a cluster each slot has its own. A fence is safe for many threads. Every method throws {@link
 * StaleTokenException} if it refuses, {@link IllegalArgumentException} if the hold is not exclusive, and Lettuce's own
 * exceptions if Redis fails.
 */
public final class RedisFence {
    private static final String KEY = "baton:fence";
    private static final String SCRIPT = Script.read("fence");

    private final RedisScriptingCommands<String, String> redis;
    private final UnaryOperator<String> fenceOf;

    private RedisFence(RedisScriptingCommands<String, String> redis, UnaryOperator<String> fenceOf) {
        this.redis = redis;
        this.fenceOf = fenceOf;
    }

    /** Returns the fence of the data behind this connection, which stays the caller's to close. */
    public static RedisFence on(StatefulRedisConnection<String, String> connection) {
        return new RedisFence(connection.sync(), key -> KEY);
    }

    /** Returns the fence of the data in a cluster. Keys that must be fenced together need the same hash tag. */
    public static RedisFence on(StatefulRedisClusterConnection<String, String> connection) {
        return new RedisFence(
                connection.sync(), key -> KEY + ":" + KeyLayout.hashTagOf(SlotHash.getSlot(key.getBytes(UTF_8))));
    }

    /** Runs {@code GET}, and shuts out all earlier holders. Returns null if the key is absent. */
    public @Nullable String get(Hold hold, String key) {
        return (String) run(hold, key, "GET");
    }

    /** Runs {@code SET}, and shuts out all earlier holders. */
    public void set(Hold hold, String key, String value) {
        run(hold, key, "SET", value);
    }

    /** Runs {@code DEL}, and shuts out all earlier holders. */
    public void delete(Hold hold, String key) {
        run(hold, key, "DEL");
    }

    private @Nullable Object run(Hold hold, String key, String... command) {
        if (!hold.isExclusive()) {
            throw new IllegalArgumentException(
                    "Only an exclusive hold can pass a fence: shared holds' tokens have no order");
        }
        Map<String, Long> tokens = hold.tokens();
        List<String> arguments = new ArrayList<>(List.of(Integer.toString(tokens.size())));
        tokens.forEach((name, token) -> arguments.addAll(List.of(name, token.toString())));
        arguments.addAll(List.of(command));
        String[] keys = {fenceOf.apply(key), key};
        Reply reply = new Reply(redis.eval(SCRIPT, ScriptOutputType.MULTI, keys, arguments.toArray(String[]::new)));
        if (reply.text(0).equals("stale")) {
            throw new StaleTokenException(reply.text(1), hold.token(reply.text(1)), Long.parseLong(reply.text(2)));
        }
        // Lua's false, for an absent key, is a nil in RESP2 and RESP3 alike.
        return reply.values().get(1);
    }
}
