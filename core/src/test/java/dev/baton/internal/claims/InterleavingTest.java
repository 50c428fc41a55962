package dev.baton.internal.claims;

import static java.time.Duration.ofSeconds;

import dev.baton.LockKind;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.ClientIdentity;
import dev.baton.internal.runtime.Deadline;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.Scheduler;
import dev.baton.internal.runtime.Settings;
import dev.baton.spi.AcquireHook;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;

/**
 * Lets Lincheck's model checker switch threads at every shared access of the local queue, the claim and its validity. The
 * checker draws its schedules from a fixed seed. For a longer search, set {@code -Dbaton.interleavings}.
 */
class InterleavingTest {
    private static final int SCHEDULES = Integer.getInteger("baton.interleavings", 60);
    private static final LockSpec LOCK = LockSpec.lock("x", LockKind.EXCLUSIVE);
    private static final Duration LEASE = ofSeconds(10);

    /** A client with no timer. Its store grants every claim, so only the client keeps its callers apart. */
    private static final class Fixture extends ClaimsOnlyStore implements Scheduler {
        final AtomicInteger claimsInStore = new AtomicInteger();
        final AtomicLong grants = new AtomicLong();
        final CompletableFuture<Answer> renewal = new CompletableFuture<>();
        final ClaimRegistry registry = new ClaimRegistry();
        final Settings settings =
                new Settings("default", "test", LEASE, LEASE, LEASE, LEASE, List.of(), new AcquireHook() {}, null);
        final LocalQueues queues;
        volatile CompletableFuture<Void> claimsAnswered = CompletableFuture.completedFuture(null);
        volatile long nanos;

        /** This thread acts on a reading of the clock that it took at 8 s. */
        volatile Thread delayed;

        Fixture() {
            ClientIdentity identity = new ClientIdentity("test", new AtomicLong()::incrementAndGet);
            queues = new LocalQueues(ClientContext.of(settings, this, identity), this, registry);
        }

        @Override
        public List<CompletableFuture<Answer>> renew(List<Claim> claims) {
            return List.of(renewal);
        }

        @Override
        public CompletableFuture<Void> release(Claim claim) {
            claimsInStore.decrementAndGet();
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public CompletableFuture<Answer> claim(Claim claim, boolean mayQueue) {
            claimsInStore.incrementAndGet();
            return claimsAnswered.thenApply(now -> new Answer.Granted(grants.incrementAndGet(), LEASE));
        }

        Waiter submit(boolean blocking, Runnable wakeUp) {
            Deadline deadline = Deadline.of(now(), settings, Durations.FOREVER, true);
            Waiter waiter = new Waiter(LOCK, deadline, now(), "thread", null, blocking, wakeUp);
            queues.submit(waiter);
            return waiter;
        }

        Waiter submit() {
            return submit(false, () -> {});
        }

        @Override
        public Moment now() {
            return new Moment(Thread.currentThread().equals(delayed) ? 8_000_000_000L : nanos, 0);
        }

        @Override
        public Future<?> schedule(long delayNanos, Runnable task) {
            return new CompletableFuture<>();
        }

        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void alert(Runnable task) {
            task.run();
        }
    }

    @Test
    void aReleaseACancellationAndAnArrivalLeaveExactlyOneHolder() {
        explore(() -> {
            Fixture client = new Fixture();
            Waiter holder = client.submit();
            Waiter leaving = client.submit();
            AtomicReference<Waiter> arriving = new AtomicReference<>();

            inParallel(() -> holder.hold.release(true), leaving::cancel, () -> arriving.set(client.submit()));

            check(arriving.get().hold != null && arriving.get().hold.validNanos() > 0, "The last caller holds");
            check(leaving.hold == null || leaving.hold.validNanos() == 0, "The cancelled caller does not");
            check(client.claimsInStore.get() == 1, "One claim is left");
        });
    }

    @Test
    void aCancellationThatRacesTheGrantLeavesNoClaim() {
        explore(() -> {
            Fixture client = new Fixture();
            client.claimsAnswered = new CompletableFuture<>();
            Waiter waiter = client.submit();

            inParallel(() -> client.claimsAnswered.complete(null), waiter::cancel);

            check(client.claimsInStore.get() == 0 && client.registry.all().isEmpty(), "No claim is left");
        });
    }

    @Test
    void aRenewalThatRacesTheDeadlineNeverRevivesAHold() {
        explore(() -> {
            Fixture client = new Fixture();
            HoldState hold = client.submit().hold;
            client.nanos = ofSeconds(8).toNanos();
            client.registry.wake(client.registry.all().iterator().next().id);
            AtomicBoolean seenValid = new AtomicBoolean();

            Runnable renewed = () -> {
                client.delayed = Thread.currentThread();
                client.renewal.complete(new Answer.Granted(1, LEASE));
            };

            inParallel(renewed, () -> {
                client.nanos = LEASE.toNanos();
                seenValid.set(hold.validNanos() > 0);
            });

            check(seenValid.get() == (hold.validNanos() > 0), "A hold that was seen to be lost stays lost");
        });
    }

    @Test
    void aWaiterThatIsOvertakenIsWokenAgain() {
        explore(() -> {
            Fixture client = new Fixture();
            Waiter holder = client.submit(true, () -> {});
            AtomicBoolean woken = new AtomicBoolean();
            Waiter parked = client.submit(true, () -> woken.set(true));
            Runnable runIfWoken = () -> {
                if (woken.getAndSet(false)) {
                    parked.acceptInvitation();
                }
            };

            inParallel(runIfWoken, () -> {
                holder.hold.release(true);
                client.submit(true, () -> {}).cancel();
            });
            runIfWoken.run();

            check(parked.hold != null && parked.hold.validNanos() > 0, "The parked thread holds in the end");
        });
    }

    private static void explore(Runnable scenario) {
        scenario.run(); // This loads the classes, which is slow under the checker.
        Lincheck.runConcurrentTest(SCHEDULES, scenario);
    }

    private static void inParallel(Runnable... actions) {
        List<Thread> threads = new ArrayList<>();
        for (Runnable action : actions) {
            threads.add(new Thread(action));
        }
        threads.forEach(Thread::start);
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static void check(boolean condition, String expectation) {
        if (!condition) {
            throw new AssertionError(expectation);
        }
    }
}
