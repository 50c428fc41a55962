package dev.baton.redis;

import dev.baton.StoreException;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Knows which server is the primary of each bucket, and how recently that was certain. */
interface Topology {
    /** How often to look for a primary that is missing: during an outage every client does, for as long as it lasts. */
    long SEARCH_SPACING = TimeUnit.MILLISECONDS.toNanos(100);

    /**
     * The way to a bucket.
     *
     * @param confirmedAt by {@link System#nanoTime}; at this moment no other server had taken over
     */
    record Route(Link link, long confirmedAt) {}

    /** What a topology tells its user, on the I/O thread. */
    interface Listener extends Link.Listener {
        /** Routes have been confirmed, or could not be. */
        void updated();

        /** A bucket has another primary. */
        void moved();
    }

    /** Makes the topology of a store that is being opened. */
    interface Factory {
        Topology create(Session session, Listener listener);
    }

    Layout layout();

    /** Returns null while the primary is unknown. */
    @Nullable
    Route route(int bucket);

    /** Returns until when, by the clock of the server that is asked, the route's primary had not been replaced. */
    default long primaryUntil(Route route, Link asked) {
        return asked.clockAt(route.confirmedAt());
    }

    /** Returns every link, to primaries or not. */
    Collection<Link> links();

    /** Returns why the latest attempt to confirm the routes failed, if it did. */
    default @Nullable StoreException trouble() {
        return null;
    }

    /** Asks for the routes to be confirmed again, as soon as this many nanoseconds have passed since the last time. */
    default void hurry(long spacing) {}

    /** Notes that a server has disowned this bucket. */
    default void forget(int bucket) {}

    /** Returns the link to the node that a redirection names, if it is known. */
    default @Nullable Link named(String address) {
        return null;
    }
}
