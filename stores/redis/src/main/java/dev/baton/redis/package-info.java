/**
 * Locks on Redis and Valkey. {@link dev.baton.redis.RedisStores} builds a store from an application's Lettuce settings,
 * and {@link dev.baton.redis.RedisFence} protects data in Redis from a stale holder.
 *
 * <p>In the internal packages, {@code RedisStore} turns each call into an {@code Operation}. The {@code BatchSender} sends
 * concurrent operations as one call of the {@code Script}, to the {@code Endpoint} that the {@code Topology} names. All
 * their state belongs to the one I/O thread of a {@code RedisRuntime}, so none of it is locked.
 */
@NullMarked
package dev.baton.redis;

import org.jspecify.annotations.NullMarked;
