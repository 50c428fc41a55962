package dev.baton.jdbc.internal.queue;

import java.util.List;

/**
 * How far a waiting claim is from its grant.
 *
 * @param turns how many holders, or groups of holders that fit together, come first; 1 if the claim is next
 * @param turnAgeNanos how long ago the latest holder was granted
 * @param leastWaitNanos how long the claim is expected to wait before it is near the front of a long queue
 */
record Position(int turns, long turnAgeNanos, long leastWaitNanos) {

    /**
     * Works out the position of the claim at a place.
     *
     * @param front the first rows of the queue, in order
     * @param isFarBack whether there may be more rows between those and the claim
     */
    static Position of(long place, List<ClaimRow> front, boolean isFarBack, long now) {
        double waiting = 0;
        long turnStart = 0;
        long lastWaiter = place;
        for (ClaimRow row : front) {
            if (row.claim().isGranted()) {
                turnStart = Math.max(turnStart, row.claim().since());
            } else if (row.place() < place) {
                waiting += (double) row.weight() / row.claim().claim().capacity();
                lastWaiter = row.place();
            }
        }
        // Places are times of arrival, and a steady queue is served as fast as it fills. Half of that is a safe guess.
        long leastWait = isFarBack ? (place - lastWaiter) / 2 : 0;
        return new Position(1 + (int) waiting, turnStart == 0 ? 0 : 1000 * (now - turnStart), 1000 * leastWait);
    }
}
