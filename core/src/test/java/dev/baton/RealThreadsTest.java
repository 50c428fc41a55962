package dev.baton;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.inspect.ClaimInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What only real threads can show. The rest of the engine is tested on a settable clock, and by the store contract. */
@Timeout(60)
class RealThreadsTest {
    private static final Duration LONG = ofSeconds(30);

    private final String uri = "mem:" + UUID.randomUUID();
    private final BlockingQueue<LossReason> losses = new LinkedBlockingQueue<>();
    private final Baton a = Baton.builder()
            .store(uri)
            .listener(new BatonListener() {
                @Override
                public void lost(String name, LockKind kind, Duration held, LossReason reason) {
                    losses.add(reason);
                }
            })
            .connect();
    private final Baton b = Baton.connect(uri);
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private long counter;
    private long lastToken;

    @AfterEach
    void close() {
        threads.shutdownNow();
        a.close();
        b.close();
    }

    @Test
    void contendingThreadsSeeEachOthersPlainWritesAndRisingTokens() throws Exception {
        List<Callable<Void>> workers = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            Baton baton = i % 2 == 0 ? a : b;
            DistributedLock lock = i < 10 ? baton.lock("x") : baton.fairLock("x");
            workers.add(() -> {
                for (int n = 0; n < 1000; n++) {
                    try (Hold hold = lock.acquire(LONG)) {
                        assertThat(hold.token()).isGreaterThan(lastToken);
                        lastToken = hold.token();
                        counter++;
                    }
                }
                return null;
            });
        }
        for (Future<Void> worker : threads.invokeAll(workers)) {
            worker.get();
        }
        assertThat(counter).isEqualTo(12_000);
        assertThat(a.inspector().locks("")).isEmpty();
    }

    @Test
    void aThreadThatEndsWhileHoldingIsReportedAndItsLockReleased() throws Exception {
        Thread careless = new Thread(() -> a.lock("x").lock(), "careless");
        careless.start();
        careless.join();

        assertThat(losses.take()).isEqualTo(LossReason.THREAD_ENDED);
        b.lock("x").acquire(LONG).close();
    }

    @Test
    void aDeadlockHasOneVictimWhoIsToldTheCycle() throws Exception {
        assertDeadlockIsBroken(a, b);
    }

    @Test
    @SuppressWarnings("LockNotBeforeTry")
    void aDeadlockIsFoundThroughAnyOfTheReadersThatShareAClaim() throws Exception {
        Hold elsewhere = b.lock("elsewhere").acquireAsync(LONG).get();
        Hold gate = b.lock("x").acquireAsync(LONG).get();
        Semaphore reading = new Semaphore(0);
        List<Future<String>> readers = new ArrayList<>();
        b.lock("y").lock();
        for (String next : List.of("elsewhere", "y")) {
            CompletableFuture<Thread> thread = new CompletableFuture<>();
            readers.add(threads.submit(() -> {
                thread.complete(Thread.currentThread());
                return a.readWriteLock("x").readLock().call(LONG, hold -> {
                    reading.release();
                    return takeOrReportDeadlock(a, next);
                });
            }));
            while (thread.get().getState() != Thread.State.TIMED_WAITING) {
                Thread.sleep(1);
            }
        }
        gate.close();
        reading.acquire(2);
        assertThat(a.inspector().show("x").lock().holders()).hasSize(1);
        threads.submit(() -> {
            readers.get(1).get();
            return elsewhere.closeAsync();
        });

        String writer = takeOrReportDeadlock(b, "x");
        b.lock("y").unlock();

        assertThat(List.of(writer, readers.get(1).get())).containsExactlyInAnyOrder("got it", "deadlock");
        assertThat(readers.get(0).get()).isEqualTo("got it");
    }

    private static String takeOrReportDeadlock(Baton baton, String name) throws InterruptedException {
        try {
            return baton.lock(name).call(LONG, hold -> "got it");
        } catch (DeadlockException victim) {
            return "deadlock";
        }
    }

    static void assertDeadlockIsBroken(Baton a, Baton b) throws Exception {
        CyclicBarrier bothHold = new CyclicBarrier(2);
        FutureTask<String> other = new FutureTask<>(() -> takeBoth(a, "x", "y", bothHold));
        new Thread(other).start();

        assertThat(List.of(takeBoth(b, "y", "x", bothHold), other.get()))
                .satisfiesExactlyInAnyOrder(
                        survivor -> assertThat(survivor).isEqualTo("got both"),
                        victim -> assertThat(victim)
                                .contains("holds \"x\" and waits for \"y\"", "holds \"y\" and waits for \"x\""));
    }

    @SuppressWarnings("try")
    private static String takeBoth(Baton baton, String first, String second, CyclicBarrier bothHold) throws Exception {
        try (Hold held = baton.lock(first).acquire(LONG)) {
            bothHold.await();
            return baton.lock(second).call(LONG, hold -> "got both");
        } catch (DeadlockException e) {
            return e.getMessage();
        }
    }

    @Test
    void closingFailsWaitersAtOnceAndLetsAHolderFinish() throws Exception {
        Hold running = a.lock("x").acquireAsync(LONG).get();
        CompletableFuture<Hold> waiter = a.lock("x").acquireAsync(LONG);

        Future<?> closing = threads.submit(a::close);

        assertThatThrownBy(waiter::get).hasCauseInstanceOf(IllegalStateException.class);
        assertThat(running.isValid()).isTrue();
        running.close();
        closing.get();
        assertThat(b.inspector().show("x").lock().isFree()).isTrue();
    }

    @Test
    void anEarlierInterruptDoesNotCutTheGraceShort() throws Exception {
        Hold running = a.lock("x").acquireAsync(LONG).get();
        Future<Boolean> closing = threads.submit(() -> {
            Thread.currentThread().interrupt();
            a.close();
            return Thread.interrupted();
        });

        assertThatThrownBy(() -> closing.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        running.close();
        assertThat(closing.get()).as("the flag survives").isTrue();
    }

    @Test
    void aHolderThatOutstaysTheGraceIsToldAndItsClaimStays() throws Exception {
        Baton hasty = Baton.builder().store(uri).shutdownGrace(Duration.ZERO).connect();
        Hold hold = hasty.lock("x").acquireAsync(LONG).get();
        CountDownLatch told = new CountDownLatch(1);
        hold.onLost(told::countDown);

        hasty.close();

        told.await();
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class).hasMessageContaining("closed");
        assertThat(b.lock("x").tryLock()).isFalse();
    }

    @Test
    void aLeaderThatResignsIsDeposedBeforeItsSuccessorIsElected() throws Exception {
        BlockingQueue<String> events = new LinkedBlockingQueue<>();
        Candidacy first = a.election("x").stand(hold -> events.add("a leads"), () -> events.add("a is deposed"));
        assertThat(events.take()).isEqualTo("a leads");
        b.election("x").stand(hold -> events.add("b leads"), () -> {});

        first.resign();

        assertThat(first.isLeader()).isFalse();
        assertThat(List.of(events.take(), events.take())).containsExactly("a is deposed", "b leads");
        assertThat(a.inspector().show("x").lock().holders())
                .extracting(ClaimInfo::kind)
                .containsExactly(LockKind.ELECTION);
    }

    @Test
    void aJobDoesNotRunInsideItself() {
        Instant tick = Instant.now();
        List<Boolean> nested = new ArrayList<>();

        boolean ran = a.job("x").runOnce(tick, () -> nested.add(a.job("x").runOnce(tick.plusSeconds(1), () -> {})));

        assertThat(ran).isTrue();
        assertThat(nested).containsExactly(false);
        assertThat(b.job("x").lastRun().orElseThrow().outcome()).isEqualTo(JobRun.Outcome.SUCCEEDED);
    }

    @Test
    void deletingALatchFailsItsWaiters() throws Exception {
        Future<Boolean> waiter = threads.submit(() -> a.latch("x", 2).await(LONG));
        while (b.inspector().show("x").latch().isEmpty()) {
            Thread.onSpinWait();
        }

        b.latch("x", 2).delete();

        assertThatThrownBy(waiter::get).hasCauseInstanceOf(LatchLostException.class);
    }
}
