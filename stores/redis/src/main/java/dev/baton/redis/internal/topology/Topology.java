package dev.baton.redis.internal.topology;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.StoreException;
import dev.baton.redis.internal.connection.Endpoint;
import dev.baton.redis.internal.connection.RedisRuntime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows which server is the primary of each bucket, and when that was last confirmed. */
public interface Topology {
    /** How often to look for a missing primary. Every client does so for as long as an outage lasts. */
    long SEARCH_SPACING = MILLISECONDS.toNanos(100);

    /**
     * The primary of a bucket.
     *
     * @param confirmedAt a moment, by {@link System#nanoTime}, at which no other server had taken over
     */
    record Route(Endpoint endpoint, long confirmedAt) {}

    /** Receives a topology's events on the I/O thread. */
    interface Listener extends Endpoint.Listener {
        /** The routes have been confirmed, or the attempt has failed. */
        void routesChecked();

        void primaryChanged();
    }

    /** Makes the topology of a store that is being opened. */
    interface Factory {
        Topology create(RedisRuntime runtime, Listener listener);
    }

    KeyLayout layout();

    /** Returns null while the primary is unknown. */
    @Nullable
    Route route(int bucket);

    /** Says in a few words which other servers a client relies on. It is empty if each bucket needs only its primary. */
    default String note() {
        return "";
    }

    /** Returns a copy of the list of all endpoints, whether they are primaries or not. */
    List<Endpoint> endpoints();

    /** Returns why the latest attempt to confirm the routes failed, if it did. */
    default @Nullable StoreException failure() {
        return null;
    }

    /** Confirms the routes again, as soon as this many nanoseconds have passed since the last attempt. */
    default void refresh(long spacing) {}

    /** Notes that a server has said that it does not serve this bucket. */
    default void forget(int bucket) {}

    /** Returns the node that a cluster's redirection names, if it is known. */
    default @Nullable Endpoint nodeAt(String address) {
        return null;
    }
}
