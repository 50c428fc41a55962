package dev.baton.inspect;

import dev.baton.LockKind;
import dev.baton.Owner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A holder or a waiter. What it says about the threads of its process is as old as its last renewal. */
public interface ClaimInfo {

    /** Returns the id of the claim, which {@link Inspector#revoke(String, String)} takes. */
    String id();

    /** Returns the way in which the name is claimed. */
    LockKind kind();

    /** Returns who made the claim. */
    Owner owner();

    /** Returns how many permits of a semaphore it takes, or 0 for other kinds. */
    int permits();

    /** Returns how many permits that semaphore has, or 0 for other kinds. */
    int capacity();

    /** Returns when it was granted, or else when it began to wait, by the store's clock. */
    Instant since();

    /** Returns the time from {@link #since} until it was read. */
    Duration age();

    /** Returns the longest time for which the store keeps it without another renewal. */
    Duration leaseLeft();

    /** Returns the fencing token, if the claim is granted. */
    OptionalLong token();

    /** Tells whether it has been revoked. */
    boolean revoked();

    /** Returns how many more threads of its process wait behind it. */
    int queued();

    /** Returns the names of the first few of those threads. */
    List<String> queuedThreads();

    /** Returns how long the first of those threads had waited. */
    Duration queuedFor();

    /** Returns another name for which the holding thread has waited a second or more. */
    Optional<String> waitingFor();
}
