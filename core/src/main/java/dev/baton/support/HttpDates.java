package dev.baton.support;

import dev.baton.StoreSetupException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The clock of a server that speaks HTTP and tells its time in no other way. */
public final class HttpDates {
    /** The header has whole seconds. */
    public static final Duration RESOLUTION = Duration.ofSeconds(1);

    private HttpDates() {}

    /**
     * Reads the header {@code Date} of a reply.
     *
     * @throws StoreSetupException if it is missing or malformed
     */
    public static Instant parse(@Nullable String header) {
        try {
            return DateTimeFormatter.RFC_1123_DATE_TIME.parse(Objects.requireNonNullElse(header, ""), Instant::from);
        } catch (DateTimeParseException e) {
            throw new StoreSetupException(
                    "The store's reply has no valid Date header, which Baton needs as its clock."
                            + " Make any proxy in front of the store pass that header on.",
                    e);
        }
    }
}
