package dev.baton.internal.codec;

import dev.baton.spi.Cell;
import java.time.Duration;
import java.util.Optional;

/**
 * The value of a cooldown's cell. The store's expiry of the cell ends the period, so this value only describes it.
 *
 * @param id tells this start from all others
 * @param until when the period ends, in epoch milliseconds, by the starter's estimate of the store's clock
 */
public record CooldownState(String id, long until) {
    public static final String KEY_PREFIX = "cool:";

    /** Returns how much is left of the period in this cell, if one is running. */
    public static Optional<Duration> remaining(Cell cell) {
        return Optional.ofNullable(cell.value())
                .map(value -> new Fields(value).number("until") - cell.now().toEpochMilli())
                .map(millis -> Duration.ofMillis(Math.max(1, millis)));
    }

    public String write() {
        return new Fields.Writer("").add("id", id).add("until", until).toString();
    }
}
