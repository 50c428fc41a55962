package dev.baton.internal.claims;

import static dev.baton.support.Durations.FOREVER;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.LockTimeoutException;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.claims.Client.Call;
import dev.baton.internal.codec.Label;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Busy is not broken, and a failed call leaves nothing behind. */
class OutageTest {
    private final World world = new World();
    private final Client a = new Client(world);
    private final Client b = new Client(world);

    @Test
    void aTimeoutNamesTheHolderAndWithdrawsTheClaim() {
        a.lock("x", FOREVER);
        Call waiter = b.lock("x", ofSeconds(1));

        world.pass(ofMillis(1005));

        assertThat(waiter.failure()).isInstanceOfSatisfying(LockTimeoutException.class, busy -> {
            assertThat(busy.name()).isEqualTo("x");
            assertThat(busy.holder().orElseThrow().application()).isEqualTo("test");
            assertThat(busy).hasMessage("The lock \"x\" is busy after 1s");
        });
        assertThat(world.store.queue("x")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(longs = {Network.DROP, Network.FAIL})
    void waitersThatLoseTheStoreAreNotToldThatTheLockIsBusy(long fault) {
        a.lock("x", FOREVER);
        Call waiter = b.lock("x", ofSeconds(1));
        Call behindIt = b.lock("x", ofSeconds(1));
        world.pass(ofMillis(500));

        b.network.fate = message -> fault;
        world.pass(ofMillis(500).plus(Client.TIMEOUT));

        assertThat(waiter.failure()).isInstanceOf(StoreUnavailableException.class);
        assertThat(behindIt.failure()).isInstanceOf(StoreUnavailableException.class);
    }

    @ParameterizedTest
    @ValueSource(longs = {Network.DROP, Network.FAIL})
    void anUntimedCallRidesOutAnOutage(long fault) {
        a.network.fate = message -> fault;
        Call waiter = a.lock("x", Duration.ofSeconds(Long.MAX_VALUE));
        world.pass(ofSeconds(60));
        assertThat(waiter.result).isNotDone();

        a.network.fate = message -> Network.HOP;
        world.pass(ofSeconds(3));

        assertThat(waiter.holds()).isTrue();
    }

    @Test
    void aCallThatCannotOutlastAPauseFailsAtOnceAndSaysWhenToRetry() {
        world.store.forget(claim -> true, ofSeconds(11));
        Call patient = a.lock("x", ofSeconds(12));
        Call first = a.lock("x", ofSeconds(10));
        world.pass(ofMillis(500));
        Call later = a.lock("x", ofSeconds(10));
        world.pass(ofMillis(2));

        assertThat(first.failure())
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("again in 11s");
        assertThat(((StoreUnavailableException) later.failure()).retryAfter().orElseThrow())
                .isBetween(ofMillis(10_490), ofMillis(10_500));
        world.pass(ofSeconds(11));
        assertThat(patient.holds()).isTrue();
    }

    @Test
    void anEffectThatThrowsStopsNoOther() {
        Call holder = a.lock("x", FOREVER);
        Call next = a.lock("x", FOREVER);
        world.pass(ofMillis(2));
        LocalQueue queue = holder.waiter.queue;

        queue.step(() -> {
            queue.after(() -> {
                throw new AssertionError("A faulty effect");
            });
            holder.hold().leave("released");
        });

        assertThat(next.result).isCompleted();
    }

    @Test
    void aClaimWhoseReplyIsLostCountsOnce() {
        a.network.fate = message -> message == Network.Message.REPLY ? Network.FAIL : Network.HOP;
        Call call = a.lock("x", FOREVER);
        world.pass(ofMillis(2));

        a.network.fate = message -> Network.HOP;
        world.pass(ofMillis(100));

        assertThat(call.holds()).isTrue();
        assertThat(world.store.queue("x")).hasSize(1);
    }

    @Test
    void aGrantThatMayHaveExpiredIsNotTakenUpThoughASlowerServerStillHasIt() {
        Call call = a.lock("x", FOREVER);
        a.network.fate = message -> Network.FAIL;
        world.pass(ofMillis(2));
        long unheardOf = world.store.queue("x").get(0).grant;
        world.pass(Client.LEASE);

        world.store.lag = ofSeconds(3);
        a.network.fate = message -> Network.HOP;
        world.pass(ofSeconds(1));

        assertThat(call.hold().token() / Label.TOKENS_PER_GRANT).isGreaterThan(unheardOf);
    }

    @Test
    void aFailedReleaseIsRetriedAndNeverMakesItsOwnClientFindTheLockBusy() {
        Call first = a.lock("x", FOREVER);
        world.pass(ofMillis(2));
        a.network.fate = message -> Network.FAIL;
        first.release();
        world.pass(ofSeconds(3));

        a.network.fate = message -> Network.HOP;
        Call second = a.lock("x", ZERO);
        world.pass(ofMillis(2));

        assertThat(second.holds()).isTrue();
        assertThat(first.hold().lossReason()).isNull();
    }

    @Test
    void aClosingClientKnowsOfAReleaseBeforeItIsSent() {
        Call holder = a.lock("x", FOREVER);
        world.pass(ofMillis(2));
        boolean[] nothingToWaitFor = {true};

        LocalQueue queue = holder.waiter.queue;
        queue.step(() -> {
            queue.after(() -> nothingToWaitFor[0] = a.queues.releasesConfirmed().isDone());
            holder.hold().leave("released");
        });

        assertThat(nothingToWaitFor[0]).isFalse();
    }

    @Test
    void anInterruptDuringADelayedGrantLeavesNothing() {
        a.network.fate = message -> ofMillis(300).toNanos();
        Call call = a.lock("x", FOREVER);
        world.pass(ofMillis(100));

        call.waiter.cancel();
        world.pass(ofSeconds(2));

        assertThat(world.store.queue("x")).isEmpty();
        assertThat(world.isIdle()).isTrue();
    }

    @Test
    void aClaimThatArrivesAfterItsOwnWithdrawalIsReleasedAgain() {
        a.network.fate = message -> ofSeconds(5).toNanos();
        Call call = a.lock("x", ZERO);
        a.network.fate = message -> Network.HOP;

        world.pass(ofMillis(5010));

        assertThat(call.failure()).isInstanceOf(StoreUnavailableException.class);
        assertThat(world.store.queue("x")).isEmpty();
    }
}
