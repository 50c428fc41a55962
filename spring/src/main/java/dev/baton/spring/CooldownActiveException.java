package dev.baton.spring;

import dev.baton.support.Durations;
import dev.baton.support.Names;
import java.time.Duration;

/** A {@link Cooldown} method did not run, because another call with the same name passed less than a period ago. */
public final class CooldownActiveException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final Duration retryAfter;

    /** Creates the exception. */
    public CooldownActiveException(String name, Duration retryAfter) {
        super("The cooldown " + Names.quote(name) + " refused the call. Try again in " + Durations.format(retryAfter));
        this.name = name;
        this.retryAfter = retryAfter;
    }

    /** Returns the cooldown's name. */
    public String name() {
        return name;
    }

    /** Returns how much of the period was left. It suits a {@code Retry-After} header. */
    public Duration retryAfter() {
        return retryAfter;
    }
}
