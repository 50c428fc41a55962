package dev.baton.shop.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.shop.ShopProperties;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.Base16;
import io.lettuce.core.support.ConnectionPoolSupport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.stereotype.Component;

/** A pool of Redis connections. WATCH belongs to a connection, so callers cannot share one. */
@Lazy
@Component
public class Redis implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final String prefix;
    private final RedisClient client;
    private final GenericObjectPool<StatefulRedisConnection<String, String>> pool;

    /** A Lua script whose result is a string. */
    public record Script(String source, String digest) {

        /** Loads a script that lies beside {@code owner} on the class path. */
        public static Script load(Class<?> owner, String name) {
            try {
                String source = new ClassPathResource(name, owner).getContentAsString(UTF_8);
                return new Script(source, Base16.digest(source.getBytes(UTF_8)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    Redis(ShopProperties properties) {
        prefix = properties.prefix() + ":";
        RedisURI uri = RedisURI.create(properties.requireRedis());
        uri.setTimeout(TIMEOUT);
        client = RedisClient.create(uri);
        // A connection that came back by itself would have forgotten its WATCH, and EXEC would go through unchecked.
        client.setOptions(ClientOptions.builder().autoReconnect(false).build());

        var limits = new GenericObjectPoolConfig<StatefulRedisConnection<String, String>>();
        limits.setMaxWait(TIMEOUT);
        limits.setTestOnBorrow(true);
        limits.setJmxEnabled(false);
        pool = ConnectionPoolSupport.createGenericObjectPool(client::connect, limits, false);
    }

    /** Returns the key of this name. */
    public String key(String name) {
        return prefix + name;
    }

    /** Lends {@code work} a connection. One on which it failed may be left in a transaction, so that one is closed. */
    public <T> T call(Function<RedisCommands<String, String>, T> work) {
        StatefulRedisConnection<String, String> connection = borrow();
        try {
            return work.apply(connection.sync());
        } catch (RedisException e) {
            connection.close();
            throw new DataAccessResourceFailureException("Redis failed", e);
        } finally {
            pool.returnObject(connection);
        }
    }

    /** Runs a script, and sends its source only if the server does not know it. */
    public String run(Script script, List<String> keys, List<String> arguments) {
        String[] keyArray = keys.toArray(String[]::new);
        String[] argumentArray = arguments.toArray(String[]::new);
        return call(commands -> {
            try {
                return commands.evalsha(script.digest(), ScriptOutputType.VALUE, keyArray, argumentArray);
            } catch (RedisNoScriptException e) {
                return commands.eval(script.source(), ScriptOutputType.VALUE, keyArray, argumentArray);
            }
        });
    }

    private StatefulRedisConnection<String, String> borrow() {
        try {
            return pool.borrowObject();
        } catch (Exception e) {
            throw new DataAccessResourceFailureException("There is no connection to Redis", e);
        }
    }

    @Override
    public void close() {
        pool.close();
        client.close();
    }
}
