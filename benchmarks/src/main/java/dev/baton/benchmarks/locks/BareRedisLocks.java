package dev.baton.benchmarks.locks;

import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;

/** {@code SET NX} and a script that deletes: two round trips with no queue, renewal or token. */
public final class BareRedisLocks implements Locks {
    private static final SetArgs IF_FREE = SetArgs.Builder.nx().px(Duration.ofSeconds(30));

    private final RedisClient client;
    private final RedisCommands<String, String> redis;
    private final String release;

    public BareRedisLocks(String uri) {
        client = RedisClient.create(uri);
        redis = client.connect().sync();
        release = redis.scriptLoad(
                "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0");
    }

    @Override
    public void hold(Mode mode, String name, Body body) {
        String owner = Thread.currentThread().getName();
        while (redis.set(name, owner, IF_FREE) == null) {
            Thread.onSpinWait();
        }
        try {
            body.run();
        } finally {
            redis.evalsha(release, ScriptOutputType.INTEGER, new String[] {name}, owner);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
