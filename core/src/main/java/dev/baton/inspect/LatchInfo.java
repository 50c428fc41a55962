package dev.baton.inspect;

/** A latch that the store keeps. */
public interface LatchInfo {

    /** Returns the name of the latch. */
    String name();

    /** Returns the count that it was created with. */
    int count();

    /** Returns the number of count-downs that are still missing. */
    int remaining();
}
