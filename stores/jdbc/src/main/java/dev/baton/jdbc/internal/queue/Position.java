package dev.baton.jdbc.internal.queue;

import java.util.List;

/**
 * How far a waiting claim is from its grant.
 *
 * @param turns how many holders, or groups of holders that fit together, come first; 1 if the claim is next
 * @param turnAgeNanos how long ago the latest holder was granted
 * @param isExact whether all claims ahead were seen. If not, there may be more turns
 * @param front no claim of the queue has an earlier place, now or later. A poll starts there, and so skips the dead index
 *     entries that a long queue leaves behind
 */
record Position(int turns, long turnAgeNanos, boolean isExact, long front) {
    /** Returns the position of a claim that has not been looked for yet. */
    static Position unread(long front) {
        return new Position(2, 0, false, front);
    }

    /**
     * What a waiter needs to know about a claim of its queue.
     *
     * @param share the claim's weight divided by its capacity
     */
    record Entry(long place, double share, boolean granted, long since) {}

    /**
     * Works out the position of the claim at a place.
     *
     * @param front the first claims of the queue
     * @param isComplete whether those include all that come before the place
     */
    static Position of(long place, List<Entry> front, boolean isComplete, long now) {
        double waiting = 0;
        long turnStart = 0;
        for (Entry entry : front) {
            if (entry.place() < place) {
                waiting += entry.granted() ? 0 : entry.share();
                turnStart = Math.max(turnStart, entry.granted() ? entry.since() : 0);
            }
        }
        return new Position(
                1 + (int) waiting,
                turnStart == 0 ? 0 : 1000 * (now - turnStart),
                isComplete,
                front.isEmpty() ? 0 : front.get(0).place());
    }
}
