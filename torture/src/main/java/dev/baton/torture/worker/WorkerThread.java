package dev.baton.torture.worker;

import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.LatchLostException;
import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import dev.baton.StoreUnavailableException;
import dev.baton.torture.history.Share;
import java.time.Duration;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;

/** One thread of a worker, with its own seeded choices. */
final class WorkerThread {
    private static final int MAX_WORK_MILLIS = 25;
    private static final int MAX_REST_MILLIS = 250;
    private static final int CHECK_EVERY_MILLIS = 10;
    private static final Duration LONGEST_MAX_HOLD = Duration.ofMillis(45);

    final WorkerState state;
    final Random random;

    WorkerThread(WorkerState state, int number) {
        this.state = state;
        random = new Random(Objects.hash(state.plan().seed(), state.worker(), number));
    }

    void repeat(Activity activity) {
        while (!state.isOver()) {
            try {
                // A thread sometimes calls again at once, so that locks are also passed inside the process.
                Thread.sleep(oneIn(4) ? 0 : random.nextInt(MAX_REST_MILLIS));
                activity.perform(this);
            } catch (Throwable e) {
                state.host.awaitMemory();
                if (!isExcused(e) && !state.host.caused(e)) {
                    state.reportMisbehaviour(e.toString());
                    Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
                }
            }
        }
    }

    private static boolean isExcused(Throwable e) {
        return e instanceof InterruptedException
                || e instanceof LockTimeoutException
                || e instanceof LockLostException
                || e instanceof LatchLostException
                || e instanceof StoreUnavailableException;
    }

    boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    /** Returns how long to wait for a lock: not at all, for about as long as others hold it, or through a fault. */
    Duration randomWait() {
        return Duration.ofMillis(
                switch (random.nextInt(6)) {
                    case 0 -> 0;
                    case 1 -> random.nextInt(2 * MAX_WORK_MILLIS);
                    default -> random.nextLong(3 * state.plan().leaseMillis());
                });
    }

    /** Takes a lock in one of the ways there are. */
    Hold acquire(DistributedLock lock) throws InterruptedException {
        DistributedLock view = oneIn(12) ? lock.withMaxHold(LONGEST_MAX_HOLD.dividedBy(1 + random.nextInt(9))) : lock;
        return oneIn(4) ? await(view.acquireAsync(randomWait())) : view.acquire(randomWait());
    }

    /** Waits for an asynchronous hold, and withdraws the claim if interrupted. */
    Hold await(CompletableFuture<Hold> pending) throws InterruptedException {
        try {
            return pending.get();
        } catch (InterruptedException e) {
            pending.cancel(false);
            pending.thenAccept(Hold::close);
            throw e;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        }
    }

    /** Works under a hold, and closes it. */
    void use(Hold hold, Share share) throws InterruptedException {
        try (hold;
                HoldRecorder recorder = new HoldRecorder(state, hold, share)) {
            work(recorder);
        }
    }

    /** Keeps a hold for a moment, or through the next fault if it was told to. It goes on even if the hold is lost. */
    void work(HoldRecorder recorder) throws InterruptedException {
        BooleanSupplier keepingHold = recorder.check() ? state.startKeeping(recorder.names()) : () -> false;
        Thread.sleep(random.nextInt(MAX_WORK_MILLIS));
        long start = System.nanoTime();
        boolean mustSurvive = false;
        while (keepingHold.getAsBoolean()) {
            boolean valid = recorder.check();
            if (mustSurvive && !valid && state.host.isBlocked()) {
                state.reportMisbehaviour(
                        "lost its hold of " + recorder.names() + " while a listener or the log was blocked");
                return;
            }
            mustSurvive = valid && System.nanoTime() - start > LONGEST_MAX_HOLD.toNanos();
            Thread.sleep(CHECK_EVERY_MILLIS);
        }
    }
}
