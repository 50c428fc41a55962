package dev.baton.support;

import dev.baton.StoreUnavailableException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * Lets the blocking calls of several threads share one request. A call that is alone leaves at once. Those that arrive
 * while enough requests are under way leave together, on the thread of one of them.
 *
 * @param <C> a call
 * @param <R> its result
 */
public final class CallCombiner<C, R> {
    private record Pending<C, R>(CompletableFuture<R> result, C call) {}

    private final BiPredicate<List<C>, C> fits;
    private final Function<List<C>, List<R>> send;
    private final Queue<Pending<C, R>> waiting = new ArrayDeque<>();
    private int freeSlots;

    /**
     * Makes a combiner.
     *
     * @param fits tells whether a call may join a batch that is not empty
     * @param send makes the request, and returns one result for each call, in order
     */
    public CallCombiner(int maxUnderWay, BiPredicate<List<C>, C> fits, Function<List<C>, List<R>> send) {
        this.freeSlots = maxUnderWay;
        this.fits = fits;
        this.send = send;
    }

    /** Returns the result of the call, or throws what its request threw. */
    public R call(C call) {
        Pending<C, R> own = new Pending<>(new CompletableFuture<>(), call);
        synchronized (this) {
            waiting.add(own);
        }
        for (List<Pending<C, R>> batch = awaitSlot(own); !batch.isEmpty(); batch = awaitSlot(own)) {
            send(batch);
        }
        try {
            return own.result().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    /** Returns the batch to send, which is empty if this call has already left. */
    private synchronized List<Pending<C, R>> awaitSlot(Pending<C, R> own) {
        try {
            while (freeSlots == 0 && waiting.contains(own)) {
                wait();
            }
        } catch (InterruptedException e) {
            waiting.remove(own);
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("The call to the store was interrupted.", e);
        }
        List<Pending<C, R>> batch = new ArrayList<>();
        if (waiting.contains(own)) {
            List<C> calls = new ArrayList<>();
            do {
                calls.add(waiting.element().call());
                batch.add(waiting.remove());
            } while (!waiting.isEmpty() && fits.test(calls, waiting.element().call()));
            freeSlots--;
        }
        return batch;
    }

    private void send(List<Pending<C, R>> batch) {
        try {
            List<R> results = send.apply(batch.stream().map(Pending::call).toList());
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).result().complete(results.get(i));
            }
        } catch (RuntimeException | Error e) {
            batch.forEach(pending -> pending.result().completeExceptionally(e));
        } finally {
            synchronized (this) {
                freeSlots++;
                notifyAll();
            }
        }
    }
}
