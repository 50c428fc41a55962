package dev.baton.internal.claims;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoreContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A store on the world's clock, written apart from the real ones. It can forget claims, as a server that fails over does. */
final class SimulatedStore {
    static final class Entry {
        final StoreContext client;
        final long queuedAt;
        Claim claim;
        long expires;
        long grant;
        boolean revoked;

        Entry(Claim claim, StoreContext client, long queuedAt) {
            this.claim = claim;
            this.client = client;
            this.queuedAt = queuedAt;
        }
    }

    /** How far the store's clock is behind. */
    Duration lag = Duration.ZERO;

    private final World world;
    private final Map<String, List<Entry>> queues = new LinkedHashMap<>();
    private long lastGrant;
    private int term;
    private long pausedUntil = Long.MIN_VALUE;

    SimulatedStore(World world) {
        this.world = world;
    }

    /** Returns the live claims of a name, in order. */
    List<Entry> queue(String name) {
        List<Entry> queue = queues.computeIfAbsent(name, absent -> new ArrayList<>());
        queue.removeIf(entry -> entry.expires <= now());
        return queue;
    }

    boolean isEmpty() {
        return queues.keySet().stream().allMatch(name -> queue(name).isEmpty());
    }

    /** Loses some claims, and grants nothing until the pause is over. */
    void forget(Predicate<Entry> lost, Duration pause) {
        queues.values().forEach(queue -> queue.removeIf(lost));
        term++;
        pausedUntil = now() + pause.toNanos();
    }

    Answer claim(Claim claim, boolean mayQueue, StoreContext client) {
        List<Entry> queue = queue(claim.name());
        Entry entry = new Entry(claim, client, world.nanos());
        entry.expires = now() + client.lease().toNanos();
        queue.add(entry);
        grantWhatFits(queue, entry);
        Answer answer = answer(queue, entry);
        if (entry.grant == 0 && !mayQueue) {
            queue.remove(entry);
            return answer instanceof Answer.Waiting waiting ? new Answer.Busy(Duration.ZERO, waiting.holder()) : answer;
        }
        return answer;
    }

    Answer renew(Claim claim) {
        List<Entry> queue = queue(claim.name());
        for (Entry entry : queue) {
            if (entry.claim.id().equals(claim.id())) {
                if (entry.revoked) {
                    return new Answer.Revoked();
                }
                entry.claim = claim.weight() <= entry.claim.weight() ? claim : entry.claim;
                entry.expires = now() + entry.client.lease().toNanos();
                grantWhatFits(queue, entry);
                return answer(queue, entry);
            }
        }
        return new Answer.Gone();
    }

    Void release(Claim claim) {
        List<Entry> queue = queue(claim.name());
        queue.removeIf(entry -> entry.claim.id().equals(claim.id()));
        grantWhatFits(queue, null);
        return null;
    }

    void revokeHolders(String name) {
        for (Entry entry : queue(name)) {
            if (entry.grant != 0) {
                entry.revoked = true;
                entry.client.listener().wake(entry.claim.id());
            }
        }
    }

    private void grantWhatFits(List<Entry> queue, Entry asking) {
        long weight = 0;
        for (Entry entry : queue) {
            weight += entry.claim.weight();
            if (weight > entry.claim.capacity() || now() < pausedUntil) {
                return;
            }
            if (entry.grant == 0) {
                entry.grant = ++lastGrant;
                if (entry != asking) {
                    int behind = waiting(queue);
                    entry.client.listener().granted(entry.claim.id(), entry.grant, "term " + term, behind);
                }
            }
        }
    }

    private Answer answer(List<Entry> queue, Entry entry) {
        if (entry.grant != 0) {
            return new Answer.Granted(entry.grant, entry.client.lease(), waiting(queue));
        }
        if (now() < pausedUntil) {
            Duration left = Duration.ofNanos(pausedUntil - now());
            return new Answer.Paused(left, left, "The store has restarted.");
        }
        Entry first = queue.get(0);
        return new Answer.Waiting(
                entry.client.lease(), Duration.ofNanos(first.expires - now()), "term " + term, first.claim.label());
    }

    private static int waiting(List<Entry> queue) {
        int waiting = 0;
        for (Entry entry : queue) {
            waiting += entry.grant == 0 ? 1 : 0;
        }
        return waiting;
    }

    private long now() {
        return world.nanos() - lag.toNanos();
    }
}
