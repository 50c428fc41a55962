package dev.baton.internal.engine;

import static dev.baton.support.Durations.FOREVER;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.LockTimeoutException;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.engine.Client.Call;
import dev.baton.internal.runtime.EventPublisher;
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
        assertThat(b.stored("x")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(longs = {Wire.DROP, Wire.FAIL})
    void waitersThatLoseTheStoreAreNotToldThatTheLockIsBusy(long fault) {
        a.lock("x", FOREVER);
        Call waiter = b.lock("x", ofSeconds(1));
        Call behindIt = b.lock("x", ofSeconds(1));
        world.pass(ofMillis(500));

        b.wire.fate = message -> fault;
        world.pass(ofMillis(500).plus(Client.TIMEOUT));

        assertThat(waiter.failure()).isInstanceOf(StoreUnavailableException.class);
        assertThat(behindIt.failure()).isInstanceOf(StoreUnavailableException.class);
    }

    @ParameterizedTest
    @ValueSource(longs = {Wire.DROP, Wire.FAIL})
    void anUntimedCallRidesOutAnOutage(long fault) {
        a.wire.fate = message -> fault;
        Call waiter = a.lock("x", Duration.ofSeconds(Long.MAX_VALUE));
        world.pass(ofSeconds(60));
        assertThat(waiter.result).isNotDone();

        a.wire.fate = message -> Wire.HOP;
        world.pass(ofSeconds(3));

        assertThat(waiter.holds()).isTrue();
    }

    @Test
    void anOutageThatFollowsAnotherIsLoggedOnceIfItLasts() {
        EventPublisher events = a.engine.events;
        assertThat(events.isWorthAWarning()).isTrue();
        events.storeAnswered();

        assertThat(events.isWorthAWarning()).isFalse();
        world.pass(ofSeconds(1));
        assertThat(events.isWorthAWarning()).isTrue();
        world.pass(ofSeconds(5));
        assertThat(events.isWorthAWarning()).isFalse();
    }

    @Test
    void aClaimWhoseReplyIsLostCountsOnce() {
        a.wire.fate = message -> message == Wire.Message.REPLY ? Wire.FAIL : Wire.HOP;
        Call call = a.lock("x", FOREVER);
        world.pass(ofMillis(2));

        a.wire.fate = message -> Wire.HOP;
        world.pass(ofMillis(100));

        assertThat(call.holds()).isTrue();
        assertThat(a.stored("x")).hasSize(1);
    }

    @Test
    void aGrantThatMayHaveExpiredIsNotTakenUpThoughASlowerServerStillHasIt() {
        Call call = a.lock("x", FOREVER);
        a.wire.fate = message -> Wire.FAIL;
        world.pass(ofMillis(2));
        long unheardOf = a.stored("x").get(0).grant();
        world.pass(Client.LEASE);

        world.storeLag = ofSeconds(3);
        a.wire.fate = message -> Wire.HOP;
        world.pass(ofSeconds(1));

        assertThat(call.tenure().token / Turn.PASSES).isGreaterThan(unheardOf);
    }

    @Test
    void aFailedReleaseIsRetriedAndNeverMakesItsOwnClientFindTheLockBusy() {
        Call first = a.lock("x", FOREVER);
        world.pass(ofMillis(2));
        a.wire.fate = message -> Wire.FAIL;
        first.tenure().exit();
        world.pass(ofSeconds(3));

        a.wire.fate = message -> Wire.HOP;
        Call second = a.lock("x", ZERO);
        world.pass(ofMillis(2));

        assertThat(second.holds()).isTrue();
        assertThat(first.tenure().isLost()).isFalse();
    }

    @Test
    void aClosingClientKnowsOfAReleaseBeforeItIsSent() {
        Call holder = a.lock("x", FOREVER);
        world.pass(ofMillis(2));
        boolean[] nothingToWaitFor = {true};

        holder.line.step(() -> {
            holder.line.after(
                    () -> nothingToWaitFor[0] = a.engine.releaser.drained().isDone());
            holder.tenure().discard();
        });

        assertThat(nothingToWaitFor[0]).isFalse();
    }

    @Test
    void anInterruptDuringADelayedGrantLeavesNothing() {
        a.wire.fate = message -> ofMillis(300).toNanos();
        Call call = a.lock("x", FOREVER);
        world.pass(ofMillis(100));

        call.interrupt();
        world.pass(ofSeconds(2));

        assertThat(a.stored("x")).isEmpty();
        assertThat(world.isIdle()).isTrue();
    }

    @Test
    void aClaimThatArrivesAfterItsOwnWithdrawalIsReleasedAgain() {
        a.wire.fate = message -> ofSeconds(5).toNanos();
        Call call = a.lock("x", ZERO);
        a.wire.fate = message -> Wire.HOP;

        world.pass(ofMillis(5010));

        assertThat(call.failure()).isInstanceOf(StoreUnavailableException.class);
        assertThat(a.stored("x")).isEmpty();
    }
}
