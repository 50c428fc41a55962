package dev.baton.spring.internal.advice;

import java.time.Duration;

/**
 * What a hold does for the transactions that run under it.
 *
 * @param guardsRows whether they are checked at all
 * @param databaseLock whether they also lock the hold's names in their database
 * @param fenced whether the SQL fence protects them too
 * @param databaseWait how long they wait for that, if it is longer than {@code baton.default-wait}
 */
public record Protection(boolean guardsRows, boolean databaseLock, boolean fenced, Duration databaseWait) {
    public static final Protection FULL = new Protection(true, true, false, Duration.ZERO);
    public static final Protection NONE = new Protection(false, false, false, Duration.ZERO);

    public boolean reliesOnDatabaseLock() {
        return databaseLock && !fenced;
    }
}
