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
final class Actor {
    private static final int MAX_WORK_MILLIS = 25;
    private static final int MAX_REST_MILLIS = 250;
    private static final int LOOK_EVERY_MILLIS = 10;

    final Shift shift;
    final Random random;

    Actor(Shift shift, int number) {
        this.shift = shift;
        random = new Random(Objects.hash(shift.plan().seed(), shift.worker(), number));
    }

    void repeat(Activity activity) {
        while (!shift.isOver()) {
            try {
                // Coming straight back now and then is what makes a lock pass inside the process.
                Thread.sleep(oneIn(4) ? 0 : random.nextInt(MAX_REST_MILLIS));
                activity.perform(this);
            } catch (Throwable e) {
                if (!isExcused(e)) {
                    shift.complain(e.toString());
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
    Duration patience() {
        return Duration.ofMillis(
                switch (random.nextInt(6)) {
                    case 0 -> 0;
                    case 1 -> random.nextInt(2 * MAX_WORK_MILLIS);
                    default -> random.nextLong(3 * shift.plan().leaseMillis());
                });
    }

    /** Takes a lock in one of the ways there are. */
    Hold acquire(DistributedLock lock) throws InterruptedException {
        DistributedLock view = oneIn(12) ? lock.withMaxHold(Duration.ofMillis(5 + random.nextInt(40))) : lock;
        return oneIn(4) ? await(view.acquireAsync(patience())) : view.acquire(patience());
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
                Witness witness = new Witness(shift, hold, share)) {
            work(witness);
        }
    }

    /** Keeps a hold for a moment, or through the next fault if so ordered. It stays on even if the hold is lost. */
    void work(Witness witness) throws InterruptedException {
        BooleanSupplier lingering = witness.look() ? shift.takeLingering(witness.names()) : () -> false;
        Thread.sleep(random.nextInt(MAX_WORK_MILLIS));
        while (lingering.getAsBoolean()) {
            witness.look();
            Thread.sleep(LOOK_EVERY_MILLIS);
        }
    }
}
