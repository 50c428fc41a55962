package dev.baton.torture.worker;

/** A protection to take out, in order to see the checker catch its absence. */
public enum Sabotage {
    NONE,
    /** Guards the ledger with {@code SET NX PX} instead of Baton. */
    PLAIN_LOCK,
    /** Lets the store grant at once after it has forgotten its locks. */
    NO_GUARD,
    /** Writes to the resource without its fence. */
    NO_FENCE
}
