package dev.baton.redis;

import dev.baton.spi.Answer;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads what {@code claims.lua} says about a claim, and works out how far that can be trusted. */
final class Answers {
    private static final Logger LOG = LoggerFactory.getLogger(Answers.class);

    // A waiter asks again after this long for each place that it is from the front, so a long queue asks little.
    private static final Duration RECHECK = Duration.ofMillis(500);
    private static final Duration POLL = Duration.ofMillis(25);

    private final Session session;
    private final AtomicBoolean toldOfPolling = new AtomicBoolean();

    Answers(Session session) {
        this.session = session;
    }

    static String pauseReason(Duration left) {
        return "Redis grants no lock for another " + Durations.format(left) + ", because it is new to Baton or has "
                + "restarted, been flushed or failed over, and a holder that it forgot may still be at work";
    }

    static boolean isInDoubt(Object answer) {
        return answer instanceof List<?> row && row.get(0).equals("doubt");
    }

    Answer decode(Object answer, Operation.Origin origin, long calledAt) {
        if (answer instanceof Long grant) {
            return new Answer.Granted(grant, trust(origin, calledAt));
        }
        Row row = Row.of(answer);
        return switch (row.text(0)) {
            case "waiting" ->
                new Answer.Waiting(trust(origin, calledAt), recheck(row, origin), origin.term(), row.text(3));
            case "paused" -> new Answer.Paused(row.duration(1), row.duration(1), pauseReason(row.duration(1)));
            case "busy" -> new Answer.Busy(Duration.ZERO, row.text(1));
            case "mismatch" -> new Answer.Mismatch((int) row.number(1));
            case "revoked" -> new Answer.Revoked();
            default -> new Answer.Gone();
        };
    }

    /** The server that answered keeps the claim for the lease, and any successor pauses for the guard time. */
    private Duration trust(Operation.Origin origin, long calledAt) {
        long cover = session.guard.coverNanos(calledAt - origin.route().confirmedAt());
        return Duration.ofNanos(Math.max(0, Math.min(session.context.lease().toNanos(), cover)));
    }

    private Duration recheck(Row waiting, Operation.Origin origin) {
        if (!origin.notifies() && !toldOfPolling.getAndSet(true)) {
            LOG.warn(
                    "Redis sends no notifications, so waiters poll and hand-over is slower. {}", Errors.CHANNEL_ADVICE);
        }
        Duration byPlace = (origin.notifies() ? RECHECK : POLL).multipliedBy(waiting.number(2));
        Duration blockedFor = waiting.duration(1);
        return blockedFor.compareTo(byPlace) < 0 ? blockedFor : byPlace;
    }
}
