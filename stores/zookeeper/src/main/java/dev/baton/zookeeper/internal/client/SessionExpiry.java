package dev.baton.zookeeper.internal.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * Computes how long the server is sure to keep the session. All times are of {@link System#nanoTime}.
 *
 * <p>The leader expires sessions, but a follower tells it of a client's requests only when it is pinged, twice a tick,
 * and answers reads even when it is cut off. So neither a read nor a write proves that it extended the session. A
 * committed write proves that the follower was still connected to the leader, so it has passed on the requests that it
 * answered more than one ping interval earlier. A handshake goes to the leader at once.
 */
final class SessionExpiry {
    /** The client pings after a third of the timeout without a request, but at the latest after this long. */
    private static final long LONGEST_SILENCE = TimeUnit.SECONDS.toNanos(10);

    private record Exchange(long sent, long answered) {}

    private final Deque<Exchange> recent = new ArrayDeque<>();
    private final long start;
    /** The leader's last extension of the session is not older than this. */
    private long extended;

    /** Starts at {@code now} on a session that began after {@code notBefore}. */
    SessionExpiry(long now, long notBefore) {
        this.start = now;
        this.extended = notBefore;
    }

    /** Notes that whatever is answered from now on has come through a handshake that began after this time. */
    void reconnectsAfter(long time) {
        extended = latest(extended, time);
    }

    /** Notes a request that a server has answered. */
    void answered(long sent, long now, long timeout) {
        Exchange last = recent.peekLast();
        if (last == null || sent - last.sent() > timeout / 64) {
            recent.add(new Exchange(sent, now));
            // Requests that are still unanswered were sent later than this one, so the same holds for them.
            passOn(sent, timeout);
        }
    }

    /** Returns until when the session lasts at least, given that a write which was sent at this time has committed. */
    long lastsUntil(long sent, long timeout) {
        passOn(sent, timeout);
        long passedOn = sent - lag(timeout);
        if (passedOn - start < 0) {
            // Before this store saw any request of the session, the client's own pings kept it alive.
            return latest(extended, passedOn - Math.min(timeout / 3, LONGEST_SILENCE)) + timeout;
        }
        return extended + timeout;
    }

    private void passOn(long sent, long timeout) {
        while (!recent.isEmpty() && sent - recent.getFirst().answered() >= lag(timeout)) {
            extended = latest(extended, recent.removeFirst().sent());
        }
    }

    /** A timeout is at least two ticks, so pings are at most a quarter of it apart. The rest is for their travel time. */
    private static long lag(long timeout) {
        return timeout / 3;
    }

    private static long latest(long one, long other) {
        return one - other > 0 ? one : other;
    }
}
