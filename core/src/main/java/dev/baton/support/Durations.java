package dev.baton.support;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people type and read them. */
public final class Durations {
    /** Stands for no limit. It is short enough to be added to any clock in nanoseconds. */
    public static final Duration FOREVER = Duration.ofDays(36_500);

    private static final Pattern PART =
            Pattern.compile("(\\d+(?:\\.\\d+)?) *(ms|(?:sec(?:ond)?|min(?:ute)?|hour|day)s?|[smhd]) *");
    private static final int MAX_LENGTH = 64;

    private Durations() {}

    /**
     * Reads {@code 500ms}, {@code 30s}, {@code 1.5m}, {@code 1h 30m}, {@code 2d}, {@code 0} or {@code PT30S}, in any case.
     *
     * @throws IllegalArgumentException for anything else, such as a negative time or a number without a unit
     */
    public static Duration parse(String text) {
        String clean = text.strip().toLowerCase(Locale.ROOT);
        if (clean.isEmpty() || clean.length() > MAX_LENGTH || clean.contains("-")) {
            throw unreadable(text);
        }
        if (clean.startsWith("p")) {
            try {
                return cap(Duration.parse(clean));
            } catch (DateTimeParseException e) {
                throw unreadable(text);
            }
        }
        return clean.equals("0") ? Duration.ZERO : sumOfParts(clean, text);
    }

    private static Duration sumOfParts(String clean, String text) {
        BigDecimal nanos = BigDecimal.ZERO;
        Matcher part = PART.matcher(clean);
        for (int at = 0; at < clean.length(); at = part.end()) {
            if (!part.region(at, clean.length()).lookingAt()) {
                throw unreadable(text);
            }
            Duration unit =
                    switch (part.group(2).equals("ms") ? "ms" : part.group(2).substring(0, 1)) {
                        case "ms" -> Duration.ofMillis(1);
                        case "s" -> Duration.ofSeconds(1);
                        case "m" -> Duration.ofMinutes(1);
                        case "h" -> Duration.ofHours(1);
                        default -> Duration.ofDays(1);
                    };
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit.toNanos())));
        }
        return Duration.ofNanos(nanos.min(BigDecimal.valueOf(FOREVER.toNanos())).longValue());
    }

    private static IllegalArgumentException unreadable(String text) {
        return new IllegalArgumentException(Names.quote(text.substring(0, Math.min(text.length(), MAX_LENGTH)))
                + " is not a duration: give a number and a unit, such as 500ms, 30s, 5m, 2h, 1d or PT30S");
    }

    /** Returns the duration brought into the range from zero to {@link #FOREVER}. */
    public static Duration cap(Duration duration) {
        if (duration.isNegative()) {
            return Duration.ZERO;
        }
        return duration.compareTo(FOREVER) > 0 ? FOREVER : duration;
    }

    /** Writes a duration to the millisecond, such as {@code 250ms}, {@code 1.5s} or {@code 2h30m}. */
    public static String format(Duration duration) {
        if (duration.compareTo(Duration.ofSeconds(1)) < 0 && !duration.isNegative()) {
            return duration.toMillis() + "ms";
        }
        return duration.truncatedTo(ChronoUnit.MILLIS).toString().substring(2).toLowerCase(Locale.ROOT);
    }
}
