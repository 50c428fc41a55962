package dev.baton.redis.internal.connection;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The channels that one connection listens to. In a cluster they are shard channels. */
public final class Subscriptions {
    private final Connection connection;
    private final Set<String> channels = new HashSet<>();
    /** Has a channel once for each request to unsubscribe that the server has not confirmed yet. */
    private final List<String> leaving = new ArrayList<>();

    private boolean available;

    Subscriptions(Connection connection, boolean available) {
        this.connection = connection;
        this.available = available;
    }

    /** Tells whether notifications can arrive at all. */
    public boolean areAvailable() {
        return available;
    }

    /** Subscribes ahead of the next command, so that no notification of it is missed. Tells whether it wrote anything. */
    public boolean add(String channel, boolean sharded) {
        available &= !sharded || LettuceVersion.HAS_SHARD_CHANNELS;
        if (!available || !channels.add(channel)) {
            return false;
        }
        connection
                .write(redis -> sharded ? redis.ssubscribe(channel) : redis.subscribe(channel))
                .whenComplete((done, error) -> {
                    if (error != null) {
                        channels.remove(channel);
                        available &= !Errors.reply(error).matches("(NOPERM|ERR) .*");
                    }
                });
        return true;
    }

    public void remove(String channel, boolean sharded) {
        if (!channels.remove(channel)) {
            return;
        } else if (sharded) {
            leaving.add(channel);
        }
        connection
                .send(redis -> sharded ? redis.sunsubscribe(channel) : redis.unsubscribe(channel))
                .whenComplete((done, error) -> {
                    if (error != null) {
                        leaving.remove(channel);
                    }
                });
    }

    /** Notes that a subscription has ended. Returns true if this client did not ask for that, so its slot has moved. */
    boolean endedByServer(String channel) {
        return !leaving.remove(channel) && channels.remove(channel);
    }
}
