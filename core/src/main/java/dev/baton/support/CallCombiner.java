package dev.baton.support;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets the blocking calls of several threads share one request. A call that is alone is sent at once. Those that arrive
 * while a request is under way are sent together, by the thread of the first. Waiting and waking allocate nothing,
 * so a full heap leaves no thread waiting for ever.
 *
 * @param <C> a call
 * @param <R> its result
 */
public final class CallCombiner<C, R> {
    private final class Caller {
        final Thread thread = Thread.currentThread();
        final C call;

        @Nullable
        R result;

        @Nullable
        Throwable failure;

        /** A caller that is woken with neither a result nor a failure sends the next request. */
        volatile boolean woken;

        Caller(C call) {
            this.call = call;
        }

        void await() {
            boolean interrupted = false;
            while (!woken) {
                LockSupport.park(this);
                interrupted |= Thread.interrupted();
            }
            if (interrupted) {
                thread.interrupt();
            }
        }

        void wake() {
            woken = true;
            LockSupport.unpark(thread);
        }
    }

    private final BiPredicate<List<C>, C> fits;
    private final Function<List<C>, List<R>> send;
    private final Queue<Caller> waiting = new ArrayDeque<>(64);
    private boolean underWay;

    /**
     * Makes a combiner.
     *
     * @param fits tells whether a call may join a batch that is not empty
     * @param send makes the request, in a limited time, and returns one result for each call, in order
     */
    public CallCombiner(BiPredicate<List<C>, C> fits, Function<List<C>, List<R>> send) {
        this.fits = fits;
        this.send = send;
    }

    /** Returns the result of the call, or throws what its request threw. */
    public R call(C call) {
        Caller own = new Caller(call);
        List<Caller> batch = new ArrayList<>(List.of(own));
        if (!startOrQueue(own)) {
            own.await();
        }
        if (own.result == null && own.failure == null) {
            send(batch);
        }
        if (own.failure instanceof Error error) {
            throw error;
        } else if (own.failure instanceof RuntimeException exception) {
            throw exception;
        }
        return Objects.requireNonNull(own.result);
    }

    private synchronized boolean startOrQueue(Caller caller) {
        if (underWay) {
            waiting.add(caller);
            return false;
        }
        underWay = true;
        return true;
    }

    private void send(List<Caller> batch) {
        List<R> results = List.of();
        Throwable failure = null;
        try {
            results = send.apply(fill(batch));
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        startNext();
        for (int i = 0; i < batch.size(); i++) {
            Caller caller = batch.get(i);
            caller.failure = failure;
            caller.result = failure == null ? results.get(i) : null;
            if (i > 0) {
                caller.wake();
            }
        }
    }

    /** Moves the waiting callers that fit into the batch, and returns its calls. */
    private synchronized List<C> fill(List<Caller> batch) {
        List<C> calls = new ArrayList<>(List.of(batch.get(0).call));
        while (!waiting.isEmpty() && fits.test(calls, waiting.element().call)) {
            batch.add(waiting.element());
            calls.add(waiting.remove().call);
        }
        return calls;
    }

    private synchronized void startNext() {
        if (waiting.isEmpty()) {
            underWay = false;
        } else {
            waiting.remove().wake();
        }
    }
}
