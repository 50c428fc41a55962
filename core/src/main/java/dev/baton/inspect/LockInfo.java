package dev.baton.inspect;

import java.util.List;

/** The claims on one name. */
public interface LockInfo {

    /** Returns the name. */
    String name();

    /** Returns the granted claims, in order of arrival. */
    List<ClaimInfo> holders();

    /** Returns the waiting claims, in order of arrival. */
    List<ClaimInfo> waiters();

    /** Tells whether nobody holds or waits. */
    default boolean isFree() {
        return holders().isEmpty() && waiters().isEmpty();
    }
}
