package dev.baton.internal.claims;

import dev.baton.CapacityMismatchException;
import dev.baton.LockKind;
import dev.baton.spi.Claim;
import dev.baton.support.Names;

/**
 * What a caller asks for: a share of one name's capacity. Every primitive is built on this.
 *
 * @param reserved more weight that must be free for the grant, and that is given back as soon as the hold begins
 */
public record LockSpec(String name, LockKind kind, int weight, int capacity, int reserved) {
    public LockSpec(String name, LockKind kind, int weight, int capacity) {
        this(name, kind, weight, capacity, 0);
    }

    public static LockSpec lock(String name, LockKind kind) {
        return new LockSpec(
                Names.check(name), kind, kind == LockKind.READ ? 1 : Claim.LOCK_CAPACITY, Claim.LOCK_CAPACITY);
    }

    public LockSpec withReserved(int reserved) {
        return new LockSpec(name, kind, weight, capacity, reserved);
    }

    public boolean exclusive() {
        return weight == capacity;
    }

    /** Tells whether local callers wait in one queue, and may use a claim that was made for another of them. */
    boolean passesClaim() {
        return kind == LockKind.EXCLUSIVE || kind == LockKind.READ || (kind == LockKind.SEMAPHORE && reserved == 0);
    }

    /** Tells whether any number of local callers can hold one claim at the same time. */
    boolean sharesClaim() {
        return kind == LockKind.READ;
    }

    /** Returns the greatest number of claims that one local queue can use at the same time. */
    int maxClaims() {
        return sharesClaim() ? 1 : capacity / weight;
    }

    /** Tells whether a blocking call ties the hold to its thread. */
    public boolean threadOwned() {
        return kind != LockKind.SEMAPHORE;
    }

    CapacityMismatchException mismatch(int stored) {
        return new CapacityMismatchException(Names.quote(name) + " is in use as " + describe(stored)
                + ", but was asked for as " + describe(capacity));
    }

    private static String describe(int capacity) {
        return capacity == Claim.LOCK_CAPACITY ? "a lock" : "a semaphore with a capacity of " + capacity;
    }

    @Override
    public String toString() {
        return (kind == LockKind.SEMAPHORE ? "semaphore " : "lock ") + Names.quote(name);
    }
}
