package dev.baton.redis.internal.store;

import dev.baton.redis.internal.connection.Errors;
import dev.baton.redis.internal.connection.Guard;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.connection.Reply;
import dev.baton.redis.internal.script.Operation;
import dev.baton.redis.internal.script.Script;
import dev.baton.spi.Answer;
import dev.baton.spi.StoreListener;
import dev.baton.support.AsyncLogger;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;

/** Reads what the script says about claims, and works out for how long that can be trusted. */
final class Answers {
    private static final Logger LOG = AsyncLogger.of(Answers.class);

    // A waiter asks again after this long for each place that it is from the front, so a long queue asks rarely.
    private static final Duration RECHECK = Duration.ofMillis(500);
    private static final Duration POLL = Duration.ofMillis(25);

    private final RedisRuntime runtime;
    private final AtomicBoolean warnedOfPolling = new AtomicBoolean();

    Answers(RedisRuntime runtime) {
        this.runtime = runtime;
    }

    static String pauseReason(Duration left) {
        return "Redis grants no lock for another " + Durations.format(left)
                + ". It is new to Baton, or has restarted, been "
                + "flushed or failed over, so it may have forgotten a holder that is still at work. For a test server only, "
                + Guard.OFF_OPTION + "=true in the store's URI removes this pause";
    }

    /** Tells whether to confirm the primary and ask again. After a jump of the clock, that would not help yet. */
    static boolean needsConfirmation(Operation.Result result) {
        return !result.clockJumped()
                && result.value() instanceof List<?> array
                && array.get(0).equals("unconfirmed");
    }

    /** Decodes one of the answers that {@code claims.lua} lists. */
    Answer decode(Operation.Result result) {
        if (result.value() instanceof Number grant) {
            return new Answer.Granted(grant.longValue(), trust(result), 0);
        }
        return decode(result.array(), result);
    }

    private Answer decode(Reply reply, Operation.Result result) {
        return switch (reply.text(0)) {
            case "granted" -> new Answer.Granted(reply.number(1), trust(result), (int) reply.number(2));
            case "unconfirmed" -> decode(reply.array(1), result);
            case "waiting" -> new Answer.Waiting(trust(result), recheck(reply, result), result.term(), reply.text(3));
            case "paused" -> new Answer.Paused(reply.duration(1), reply.duration(1), pauseReason(reply.duration(1)));
            case "busy" -> new Answer.Busy(Duration.ZERO, reply.text(1));
            case "mismatch" -> new Answer.Mismatch((int) reply.number(1));
            case "revoked" -> new Answer.Revoked();
            default -> new Answer.Gone();
        };
    }

    /** The server that answered keeps the claim for the lease, and any successor pauses for the guard time. */
    private Duration trust(Operation.Result result) {
        long protection =
                runtime.guard.protection(result.calledAt() - result.route().confirmedAt());
        return Duration.ofNanos(Math.max(0, Math.min(runtime.context.lease().toNanos(), protection)));
    }

    private Duration recheck(Reply waiting, Operation.Result result) {
        if (!result.notifies() && !warnedOfPolling.getAndSet(true)) {
            LOG.warn(
                    "Redis sends no notifications, so waiters poll and hand-over is slower. {}", Errors.CHANNEL_ADVICE);
        }
        Duration byPlace = (result.notifies() ? RECHECK : POLL).multipliedBy(waiting.number(2));
        // A holder that is past its deadline and still there waits for a jump of the clock to be trusted.
        Duration blockedFor = waiting.number(1) > 0 ? waiting.duration(1) : byPlace;
        return blockedFor.compareTo(byPlace) < 0 ? blockedFor : byPlace;
    }

    /** Passes a notification on to the engine. {@code records.lua} describes its form. */
    void deliver(String notification) {
        StoreListener listener = runtime.context.listener();
        String[] words = notification.split(" ", -1);
        // Baton 0.1.0 does not send the last word, and ignores it.
        String[] waiting = words.length % 2 == 0 ? words[words.length - 1].split(",", -1) : new String[0];
        for (int i = 1; i + 1 < words.length; i += 2) {
            String claimId = words[i].substring(Script.CLAIM.length());
            long grant = Long.parseLong(words[i + 1]);
            if (grant > 0) {
                listener.granted(
                        claimId,
                        grant,
                        words[0],
                        i / 2 < waiting.length ? Integer.parseInt(waiting[i / 2]) : Answer.UNKNOWN);
            } else {
                listener.wake(claimId);
            }
        }
    }
}
