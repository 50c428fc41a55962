package dev.baton.spi;

/**
 * A place in a name's queue.
 *
 * @param name 1 to 512 UTF-8 bytes of any content, NUL included, to be compared exactly
 * @param id is never used twice. It is the {@linkplain StoreContext#clientId() client's id}, a dash, and up to 13 random
 *     characters of {@code [0-9a-z]}, so ids say nothing about order
 * @param weight from 1 to {@code capacity}
 * @param capacity a semaphore's number of permits, or {@link #LOCK_CAPACITY}
 * @param label what the engine says about the claim's owner, opaque to the store: printable ASCII without spaces, at
 *     most {@link #MAX_LABEL} characters
 */
public record Claim(String name, String id, int weight, int capacity, String label) {

    /** The capacity of every lock: an exclusive claim weighs all of it, a reader 1. Sums of weights need a long. */
    public static final int LOCK_CAPACITY = Integer.MAX_VALUE;

    /** The greatest length of a label. */
    public static final int MAX_LABEL = 4000;

    /** Returns the id of the client that made the claim with this id. */
    public static String clientOf(String claimId) {
        return claimId.substring(0, claimId.indexOf('-'));
    }
}
