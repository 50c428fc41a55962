package dev.baton.testservers.redis;

import dev.baton.testservers.Program;
import java.time.Duration;
import java.util.List;

/**
 * How to start a {@link RedisSentinel} or a {@link RedisCluster}.
 *
 * @param replicas for each primary
 * @param failureTimeout Sentinel's {@code down-after-milliseconds}, or the cluster's node timeout
 * @param peerProxies whether the servers reach each other through proxies, which {@link RedisGroup#link} needs. This
 *     gives each server a loopback address of its own, which Linux has and macOS must be given.
 * @param arguments for every server but the Sentinels
 */
public record RedisSetup(
        Program program, int replicas, Duration failureTimeout, boolean peerProxies, List<String> arguments) {

    /** The system's Redis, one replica for each primary, a failure timeout of 2 s and no proxies. */
    public static RedisSetup defaults() {
        return new RedisSetup(Program.REDIS, 1, Duration.ofSeconds(2), false, List.of());
    }

    /** Like {@link #defaults()}, but no pause of an overloaded machine is taken for a failure. */
    public static RedisSetup steady() {
        return defaults().withFailureTimeout(Duration.ofMinutes(1));
    }

    public RedisSetup withReplicas(int value) {
        return new RedisSetup(program, value, failureTimeout, peerProxies, arguments);
    }

    public RedisSetup withFailureTimeout(Duration value) {
        return new RedisSetup(program, replicas, value, peerProxies, arguments);
    }

    public RedisSetup withPeerProxies() {
        return new RedisSetup(program, replicas, failureTimeout, true, arguments);
    }

    public RedisSetup withArguments(String... values) {
        return new RedisSetup(program, replicas, failureTimeout, peerProxies, List.of(values));
    }
}
