package dev.baton.internal.primitives;

import dev.baton.Hold;
import dev.baton.LockKind;
import dev.baton.LockTimeoutException;
import dev.baton.ResizableSemaphore;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.async.Stages;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.codec.Fields;
import dev.baton.internal.engine.AsyncCall;
import dev.baton.internal.engine.Engine;
import dev.baton.internal.engine.HoldFuture;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Futures;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A semaphore whose capacity is a cell. The store's queue has a fixed, huge capacity. A claim asks for its permits plus all
 * the weight that lies above the real capacity, so the store grants it exactly when the permits fit. It gives that reserve
 * back at once, and so the claims behind it see only its permits.
 */
public record DefaultResizableSemaphore(Engine engine, Cells cells, CellRestorer restorer, String name, int initial)
        implements ResizableSemaphore {
    private static final int QUEUE_CAPACITY = Claim.LOCK_CAPACITY - 1;

    /** Less than half of the queue's capacity, so a claim with its reserve is always heavier than this. */
    private static final int MAX_CAPACITY = 1_000_000_000;

    /** How long a call whose time is up still waits, if only other claims' reserves seem to be in its way. */
    private static final Duration RESERVE_WAIT = Duration.ofMillis(500);

    public DefaultResizableSemaphore {
        Names.check(name);
        check("capacity", initial, 0);
    }

    private static void check(String what, int value, int least) {
        if (value < least || value > MAX_CAPACITY) {
            throw new IllegalArgumentException(
                    "The " + what + " must be from " + least + " to " + MAX_CAPACITY + ", but is " + value);
        }
    }

    @Override
    public Hold acquire(int permits, Duration wait) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        PermitRequest request = new PermitRequest(permits, wait);
        CompletableFuture<Hold> hold = request.start();
        try {
            return request.wait.await(hold);
        } catch (InterruptedException | StoreUnavailableException e) {
            hold.thenAccept(Hold::closeAsync);
            throw e;
        }
    }

    @Override
    public CompletableFuture<Hold> acquireAsync(int permits, Duration wait) {
        return HoldFuture.of(startAsync(permits, wait));
    }

    private CompletableFuture<Hold> startAsync(int permits, Duration wait) {
        PermitRequest request = new PermitRequest(permits, wait);
        return Stages.forCaller(
                engine.scheduler(), Futures.start(request::start), request.wait.steps::cancel, Hold::closeAsync);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> callAsync(
            int permits, Duration wait, Function<? super Hold, ? extends CompletionStage<T>> body) {
        return AsyncCall.run(startAsync(permits, wait), body);
    }

    @Override
    public int capacity() {
        return capacityIn(engine.calls().await(restorer.read(key())));
    }

    @Override
    public void setCapacity(int capacity) {
        check("capacity", capacity, 0);
        String value = new Fields.Writer("")
                .add("c", capacity)
                .add("id", engine.identity().nextId())
                .toString();
        Cell cell = engine.calls().once(() -> cells.read(key()));
        while (!value.equals(cell.value())) {
            String expected = cell.value();
            cell = engine.calls().once(() -> cells.compareAndSet(key(), expected, value, null));
        }
        restorer.remember(cell, cell.now().plus(Durations.FOREVER), false, other -> false);
    }

    @Override
    public void resetCapacity() {
        restorer.forget(key());
        CellDeletion.delete(engine.calls(), cells, key(), value -> value);
    }

    private int capacityIn(Cell cell) {
        return cell.value() == null ? initial : (int) new Fields(cell.value()).number("c");
    }

    private String key() {
        return "permits:" + name;
    }

    @Override
    public String toString() {
        return "semaphore " + Names.quote(name);
    }

    /** One call. It reads the capacity before and after its claim, and claims again whenever the capacity has changed. */
    private final class PermitRequest {
        final CellWait wait;
        private final int permits;

        private final String threadName = ClientIdentity.nameOf(Thread.currentThread());
        private @Nullable CompletableFuture<Hold> claim;
        private int claimedFor;
        private boolean waitedForReserves;

        PermitRequest(int permits, Duration limit) {
            check("number of permits", permits, 1);
            this.permits = permits;
            this.wait = new CellWait(engine, limit);
        }

        CompletableFuture<Hold> start() {
            engine.settings().hook().beforeAcquireAsync(name);
            return wait.repeat(cells, key(), this::attempt).whenComplete((hold, error) -> {
                if (error != null) {
                    withdraw();
                }
            });
        }

        private CompletableFuture<Optional<Hold>> attempt() {
            CompletableFuture<Hold> decided = claim != null && claim.isDone() ? claim : null;
            return wait.send(() -> restorer.read(key())).thenCompose(cell -> {
                int capacity = capacityIn(cell);
                if (capacity != claimedFor || isLost(decided)) {
                    withdraw();
                } else if (decided != null) {
                    return decided.thenApply(Optional::of).exceptionallyCompose(this::retryIfPermitsAreFree);
                }
                claimedFor = capacity;
                if (claim == null && permits <= capacity) {
                    claim(Duration.ofNanos(Math.max(0, wait.nanosLeft())));
                } else if (claim == null && wait.nanosLeft() <= 0) {
                    throw new LockTimeoutException(
                            name,
                            "The " + DefaultResizableSemaphore.this + " has a capacity of " + capacity
                                    + ", which is too small for a request of " + permits,
                            null);
                }
                // A claim has its own time limit, and wakes this call when it ends.
                return wait.sleep(claim == null ? wait.nanosLeft() : Long.MAX_VALUE);
            });
        }

        /** Reading the capacity can take as long as an outage, which a hold may not survive. */
        private static boolean isLost(@Nullable CompletableFuture<Hold> decided) {
            return decided != null
                    && !decided.isCompletedExceptionally()
                    && !decided.join().isValid();
        }

        private void claim(Duration limit) {
            LockSpec spec = new LockSpec(name, LockKind.SEMAPHORE, permits, QUEUE_CAPACITY);
            claim = engine.acquireInBackground(spec.withReserved(QUEUE_CAPACITY - claimedFor), limit, threadName);
            claim.whenComplete((hold, error) -> wait.steps.wake());
        }

        /** A reserve stays in the queue for a round trip, and must not make free permits look taken. */
        private CompletableFuture<Optional<Hold>> retryIfPermitsAreFree(Throwable error) {
            if (waitedForReserves || !(Futures.unwrap(error) instanceof LockTimeoutException)) {
                return CompletableFuture.failedFuture(error);
            }
            waitedForReserves = true;
            return wait.send(() -> engine.store().inspect(name)).thenCompose(queue -> {
                long held = queue.stream()
                        .filter(stored -> stored.grant() != 0 && stored.claim().weight() <= MAX_CAPACITY)
                        .mapToLong(stored -> stored.claim().weight())
                        .sum();
                if (held + permits > claimedFor) {
                    return CompletableFuture.failedFuture(error);
                }
                claim(RESERVE_WAIT);
                return wait.sleep(Long.MAX_VALUE);
            });
        }

        private void withdraw() {
            if (claim != null && !claim.cancel(false)) {
                claim.thenAccept(Hold::closeAsync);
            }
            claim = null;
        }
    }
}
