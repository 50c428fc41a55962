package dev.baton.redis.internal.store;

import dev.baton.redis.internal.connection.Errors;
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
        return "Redis grants no lock for another " + Durations.format(left) + ", because it is new to Baton or has "
                + "restarted, been flushed or failed over, and a holder that it forgot may still be at work";
    }

    static boolean isUnconfirmed(Operation.Result result) {
        return result.value() instanceof List<?> array && array.get(0).equals("unconfirmed");
    }

    /** Decodes one of the answers that {@code claims.lua} lists. */
    Answer decode(Operation.Result result) {
        if (result.value() instanceof Long grant) {
            return new Answer.Granted(grant, trust(result));
        }
        Reply reply = result.array();
        return switch (reply.text(0)) {
            case "waiting" -> new Answer.Waiting(trust(result), recheck(result), result.term(), reply.text(3));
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

    private Duration recheck(Operation.Result waiting) {
        if (!waiting.notifies() && !warnedOfPolling.getAndSet(true)) {
            LOG.warn(
                    "Redis sends no notifications, so waiters poll and hand-over is slower. {}", Errors.CHANNEL_ADVICE);
        }
        Duration byPlace = (waiting.notifies() ? RECHECK : POLL)
                .multipliedBy(waiting.array().number(2));
        Duration blockedFor = waiting.array().duration(1);
        return blockedFor.compareTo(byPlace) < 0 ? blockedFor : byPlace;
    }

    /** Passes a notification on to the engine. {@code records.lua} describes its form. */
    void deliver(String notification) {
        StoreListener listener = runtime.context.listener();
        String[] words = notification.split(" ", -1);
        for (int i = 1; i + 1 < words.length; i += 2) {
            String claimId = words[i].substring(Script.CLAIM.length());
            long grant = Long.parseLong(words[i + 1]);
            if (grant > 0) {
                listener.granted(claimId, grant, words[0], Answer.UNKNOWN);
            } else {
                listener.wake(claimId);
            }
        }
    }
}
