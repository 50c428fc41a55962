package dev.baton.internal.claims;

import dev.baton.LimitExceededException;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Moment;
import dev.baton.spi.Store;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Sends new claims, only a limited number at a time. The others wait here in order of arrival. A renewal therefore never
 * queues behind more than that number of claims, however many callers arrive at once.
 */
public final class ClaimSender {
    public static final int MAX_IN_FLIGHT = 256;

    private final ClientContext context;
    private final Store store;
    private final ClaimReleaser releaser;
    private final AtomicInteger inFlight = new AtomicInteger();
    private final Queue<ClaimState> delayed = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean sendingDelayed = new AtomicBoolean();
    private volatile @Nullable Moment lastAnswer;

    ClaimSender(ClientContext context, Store store, ClaimReleaser releaser) {
        this.context = context;
        this.store = store;
        this.releaser = releaser;
    }

    static LimitExceededException overloaded() {
        return new LimitExceededException(
                "claims in flight",
                "The store works, but takes only " + MAX_IN_FLIGHT + " new claims at a time, and too many calls were"
                        + " ahead of this one. Start fewer calls at once, or give them a longer wait.");
    }

    /** Threads that ask at the same moment may all get a yes, so the limit can be passed by a few. */
    boolean hasRoom() {
        return inFlight.get() < MAX_IN_FLIGHT && delayed.isEmpty();
    }

    void delay(ClaimState claim) {
        delayed.add(claim);
    }

    void started() {
        inFlight.incrementAndGet();
    }

    /** Frees the place of a claim that was answered or given up. Returns whether others wait for it. */
    boolean finished() {
        inFlight.decrementAndGet();
        return !delayed.isEmpty();
    }

    void answered(Moment now) {
        lastAnswer = now;
    }

    boolean isStoreAnswering() {
        Moment last = lastAnswer;
        return last != null && context.now().since(last) < context.requestTimeoutNanos() / 2;
    }

    void send(StoreRequest request, boolean mayQueue) {
        releaser.retryNow(request.claim().name());
        request.awaitReply(Futures.start(() -> store.claim(request.claim(), mayQueue)));
    }

    /** One thread sends at a time. That keeps the order, and a store that answers at once causes no deep recursion. */
    void sendDelayed() {
        while (inFlight.get() < MAX_IN_FLIGHT && !delayed.isEmpty() && sendingDelayed.compareAndSet(false, true)) {
            try {
                ClaimState next = delayed.peek();
                if (next != null) {
                    next.queue.step(next::send);
                    delayed.remove();
                }
            } finally {
                sendingDelayed.set(false);
            }
        }
    }
}
