package dev.baton.testkit;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreListener;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** A store without an engine on top: nothing is renewed, retried or released unless the test does it. */
public class BareStore implements AutoCloseable {
    public final Store store;

    /** The grants that the store has announced, by claim id. */
    public final Map<String, Notice> notices = new ConcurrentHashMap<>();

    /** The ids of the claims that the store has asked to be renewed. */
    public final Set<String> woken = ConcurrentHashMap.newKeySet();

    /** The names of the threads that have announced a grant. */
    public final Set<String> messengers = ConcurrentHashMap.newKeySet();

    private final String id =
            HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    private final AtomicLong claims = new AtomicLong();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Duration replyTimeout;

    public record Notice(long grant, String term) {}

    public BareStore(StoreFactory factory, String namespace, Duration lease, Duration requestTimeout) {
        replyTimeout = requestTimeout.multipliedBy(2);
        store = factory.open(new StoreContext(namespace, id, lease, requestTimeout, false, new Listener()));
    }

    public Claim exclusive(String name) {
        return weighing(name, Claim.LOCK_CAPACITY, Claim.LOCK_CAPACITY);
    }

    public Claim shared(String name) {
        return weighing(name, 1, Claim.LOCK_CAPACITY);
    }

    public Claim weighing(String name, int weight, int capacity) {
        String claimId = id + "-" + Long.toString(claims.incrementAndGet(), Character.MAX_RADIX);
        return new Claim(name, claimId, weight, capacity, "label:" + claimId);
    }

    public Answer claim(Claim claim) {
        return await(store.claim(claim, true));
    }

    /** Sends all the claims before it waits for any answer. */
    public List<Answer> claimAll(List<Claim> all) {
        return all.stream().map(claim -> store.claim(claim, true)).toList().stream()
                .map(this::await)
                .toList();
    }

    /** Makes an exclusive claim that may not wait. */
    public Answer attempt(String name) {
        return await(store.claim(exclusive(name), false));
    }

    public Answer renew(Claim claim) {
        return await(store.renew(List.of(claim)).get(0));
    }

    public void release(Claim claim) {
        await(store.release(claim));
    }

    private <T> T await(Future<T> reply) {
        return Poll.join(reply, replyTimeout);
    }

    /** Disconnects without releasing anything, as a process that dies does. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            store.close();
        }
    }

    private final class Listener implements StoreListener {
        @Override
        public void granted(String claimId, long grant, String term, int waiting) {
            messengers.add(Thread.currentThread().getName());
            notices.put(claimId, new Notice(grant, term));
        }

        @Override
        public void wake(String claimId) {
            woken.add(claimId);
        }

        @Override
        public void wakeAll() {}
    }
}
