package dev.baton.spring.internal.job;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.springframework.scheduling.support.CronExpression;

/**
 * Finds the scheduled instant for which a method was called, since Spring does not pass it. That is the latest instant
 * that is due. But timers can fire a little early, so it is the next instant if that is close and this instance has
 * already handled the latest.
 */
final class CronTicks {
    private static final Duration MOST_EARLY = Duration.ofMinutes(1);
    /** Longer than the gap between two leap days that fall on one weekday. */
    private static final long LOOK_BACK_SECONDS = Duration.ofDays(128 * 366).toSeconds();

    record Cron(CronExpression expression, ZoneId zone) {}

    private final List<Cron> crons;
    /** The scheduler has no firing left for the instants up to this one. */
    private volatile Instant passed;

    CronTicks(List<Cron> crons, Instant start) {
        this.crons = crons;
        this.passed = start;
    }

    Instant firedAt(Instant now) {
        Instant due = latestUpTo(now);
        Instant next = after(now);
        Duration early = Duration.between(now, next);
        boolean firedEarly = !due.isAfter(passed)
                && early.compareTo(MOST_EARLY) <= 0
                && early.multipliedBy(10).compareTo(Duration.between(due, next)) <= 0;
        if (firedEarly) {
            passed = next;
        }
        return firedEarly ? next : due;
    }

    void finishedAt(Instant now) {
        passed = now.isAfter(passed) ? now : passed;
    }

    /** A cron expression only looks forward, so this bisects for the last second that is followed by a due instant. */
    private Instant latestUpTo(Instant now) {
        long high = now.getEpochSecond();
        long span = 1;
        while (after(Instant.ofEpochSecond(high - span)).isAfter(now)) {
            span *= 2;
            if (span > LOOK_BACK_SECONDS) {
                return now; // The schedule is switched off, so each direct call is a tick of its own.
            }
        }
        long low = high - span;
        while (high - low > 1) {
            long middle = low + (high - low) / 2;
            if (after(Instant.ofEpochSecond(middle)).isAfter(now)) {
                high = middle;
            } else {
                low = middle;
            }
        }
        return after(Instant.ofEpochSecond(low));
    }

    private Instant after(Instant instant) {
        return crons.stream()
                .map(cron -> cron.expression().next(instant.atZone(cron.zone())))
                .filter(Objects::nonNull)
                .map(ZonedDateTime::toInstant)
                .min(Comparator.naturalOrder())
                .orElse(Instant.ofEpochMilli(Long.MAX_VALUE));
    }
}
