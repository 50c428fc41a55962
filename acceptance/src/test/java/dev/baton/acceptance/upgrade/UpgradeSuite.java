package dev.baton.acceptance.upgrade;

import static dev.baton.acceptance.upgrade.Instance.Kind.FAIR;
import static dev.baton.acceptance.upgrade.Instance.Kind.LOCK;
import static dev.baton.acceptance.upgrade.Instance.Kind.PERMIT;
import static dev.baton.acceptance.upgrade.Instance.Kind.READ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.acceptance.upgrade.Instance.Held;
import dev.baton.acceptance.upgrade.Instance.Kind;
import dev.baton.testservers.LastRelease;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * A rolling upgrade on one store. The last release sets the store up and stores what it can. Then today's client joins
 * it, and both run side by side.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class UpgradeSuite {
    private static final Duration WAIT = Duration.ofSeconds(60);
    private static final Duration BRIEFLY = Duration.ofMillis(100);
    private static final LastRelease RELEASE = new LastRelease(Instance.class, Held.class, Kind.class);

    private String uri;
    private Instance old;
    private Instance current;
    private Instant tick;
    private Held overtaken;
    private long lastOldToken;

    /** Starts an empty store, and returns its URI. */
    abstract String start() throws Exception;

    abstract void stop();

    /** Kills the store's server and starts it again. */
    abstract void crash();

    /** Returns false if the fence refuses the hold. The fence has seen no other name. */
    abstract boolean passFence(Held hold) throws Exception;

    @BeforeAll
    void storeDataWithTheLastReleaseAndThenUpgrade() throws Exception {
        uri = start();
        old = RELEASE.connect(Instance.class, BatonInstance.class, uri);
        old.countDown("latch", 3);
        tick = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        assertThat(old.runOnce("nightly", tick)).isTrue();
        assertThat(old.runOncePerHour("hourly")).isTrue();
        overtaken = acquire(old, LOCK, "fenced");
        overtaken.close();
        try (Held hold = acquire(old, LOCK, "fenced")) {
            assertThat(passFence(hold)).isTrue();
            lastOldToken = hold.token();
        }
        try (Held heldThroughTheUpgrade = acquire(old, LOCK, "held")) {
            current = new BatonInstance(uri);
            assertThat(current.tryAcquire(LOCK, "held", BRIEFLY)).isEmpty();
            assertThat(heldThroughTheUpgrade.isValid()).isTrue();
        }
        assertThat(old.codeSource()).contains(LastRelease.VERSION).isNotEqualTo(current.codeSource());
    }

    @AfterAll
    void disconnect() {
        for (Instance instance : new Instance[] {current, old}) {
            if (instance != null) {
                instance.close();
            }
        }
        stop();
    }

    @Test
    void bothCountTheSameLatchDown() throws InterruptedException {
        current.countDown("latch", 3);
        assertThat(current.isOpen("latch", 3, BRIEFLY)).isFalse();
        assertThat(old.isOpen("latch", 3, BRIEFLY)).isFalse();

        old.countDown("latch", 3);

        assertThat(current.isOpen("latch", 3, WAIT)).isTrue();
        assertThat(old.isOpen("latch", 3, WAIT)).isTrue();
    }

    @Test
    void neitherRepeatsATickThatTheOtherRan() throws ReflectiveOperationException {
        assertThat(current.lastTick("nightly")).isEqualTo(tick);
        assertThat(current.runOnce("nightly", tick)).isFalse();
        assertThat(current.runOncePerHour("hourly")).isFalse();

        Instant next = tick.plusMillis(1);
        assertThat(current.runOnce("nightly", next)).isTrue();

        assertThat(old.lastTick("nightly")).isEqualTo(next);
        assertThat(old.runOnce("nightly", next)).isFalse();
    }

    @Test
    void theFenceRemembersTheOldTokensAndAcceptsGreaterOnes() throws Exception {
        assertThat(passFence(overtaken)).isFalse();
        Held ours = acquire(current, LOCK, "fenced");
        assertThat(ours.token()).isGreaterThan(lastOldToken);
        assertThat(passFence(ours)).isTrue();
        ours.close();

        try (Held theirs = acquire(old, LOCK, "fenced")) {
            assertThat(passFence(theirs)).isTrue();
        }

        assertThat(passFence(ours)).isFalse();
    }

    @Test
    void theyExcludeEachOtherAndTokensRiseAcrossBoth() throws Exception {
        AtomicInteger inside = new AtomicInteger();
        List<Long> tokens = new CopyOnWriteArrayList<>();
        List<Callable<Void>> threads = new ArrayList<>();
        for (Instance instance : List.of(old, current)) {
            for (Kind kind : List.of(LOCK, LOCK, FAIR)) {
                threads.add(() -> {
                    for (int i = 0; i < 25; i++) {
                        try (Held hold = acquire(instance, kind, "contended")) {
                            assertThat(inside.incrementAndGet()).isOne();
                            tokens.add(hold.token());
                            Thread.sleep(1);
                            inside.decrementAndGet();
                        }
                    }
                    return null;
                });
            }
        }
        ExecutorService pool = Executors.newCachedThreadPool();
        try {
            for (Future<Void> thread : pool.invokeAll(threads)) {
                thread.get();
            }
        } finally {
            pool.shutdownNow();
        }
        assertThat(tokens).hasSize(150).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void theyShareReadLocksAndPermits() {
        for (Kind shared : List.of(READ, PERMIT)) {
            Kind refused = shared == READ ? LOCK : PERMIT;
            try (Held theirs = acquire(old, shared, shared.name());
                    Held ours = acquire(current, shared, shared.name())) {
                assertThat(old.tryAcquire(refused, shared.name(), BRIEFLY)).isEmpty();
                assertThat(current.tryAcquire(refused, shared.name(), BRIEFLY)).isEmpty();
                assertThat(theirs.isValid() && ours.isValid()).isTrue();
            }
        }
    }

    @Test
    void anOldInstanceStillStartsAfterTheUpgrade() {
        try (Held ours = acquire(current, LOCK, "rollback");
                Instance restarted = RELEASE.connect(Instance.class, BatonInstance.class, uri)) {
            assertThat(restarted.tryAcquire(LOCK, "rollback", BRIEFLY)).isEmpty();
            try (Held free = acquire(restarted, LOCK, "free")) {
                assertThat(free.isValid() && ours.isValid()).isTrue();
            }
        }
    }

    /** Runs after the others, because a crash may take the stored data with it. */
    @Test
    @Order(Integer.MAX_VALUE)
    void theyExcludeEachOtherThroughACrash() {
        Held theirs = acquire(old, LOCK, "theirs");
        Held ours = acquire(current, LOCK, "ours");

        crash();

        assertSuccessorWaits(theirs, current, "theirs");
        assertSuccessorWaits(ours, old, "ours");
    }

    private static void assertSuccessorWaits(Held first, Instance other, String name) {
        other.tryAcquire(LOCK, name, Duration.ofSeconds(1)).ifPresent(second -> {
            assertThat(first.isValid()).isFalse();
            assertThat(second.token()).isGreaterThan(first.token());
            second.close();
        });
        Awaitility.await().atMost(WAIT).ignoreExceptions().until(() -> {
            first.close(); // It throws once if the hold was lost.
            return true;
        });
        try (Held second = acquire(other, LOCK, name)) {
            assertThat(second.token()).isGreaterThan(first.token());
        }
    }

    private static Held acquire(Instance instance, Kind kind, String name) {
        return instance.tryAcquire(kind, name, WAIT).orElseThrow();
    }
}
