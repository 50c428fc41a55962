package dev.baton.internal.engine;

import static dev.baton.support.Durations.FOREVER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.LockKind;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.engine.Client.Call;
import dev.baton.spi.Answer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Handing the lock from thread to thread, and from process to process. */
class PassingTest {
    private final World world = new World();
    private final Client a = new Client(world);
    private final Client b = new Client(world);

    @Test
    void aLocalWaiterGetsTheLockWithANewTokenAndNoRoundTrip() {
        Call first = a.lock("x", FOREVER);
        Call second = a.lock("x", FOREVER);
        world.pass(ofMillis(2));

        first.tenure().exit();

        assertThat(second.holds()).isTrue();
        assertThat(second.tenure().token).isEqualTo(first.tenure().token + 1);
        assertThat(a.wire.calls).containsExactly("claim");
    }

    @Test
    void whenTheTurnIsOverAnotherProcessComesFirstWithoutAskingAgain() {
        Call first = a.lock("x", FOREVER);
        Call second = a.lock("x", FOREVER);
        Call other = b.lock("x", FOREVER);
        world.pass(ofMillis(22));

        first.tenure().exit();
        world.pass(ofMillis(2));

        assertThat(other.holds()).isTrue();
        assertThat(second.result).isNotDone();
        assertThat(b.wire.calls).containsExactly("claim");
    }

    @Test
    void aTurnEndsBeforeItsTokensReachThoseOfTheNextGrant() {
        List<Call> calls = Stream.generate(() -> a.lock("x", FOREVER))
                .limit(Turn.PASSES + 1)
                .toList();
        world.pass(ofMillis(2));

        calls.subList(0, Turn.PASSES).forEach(call -> call.tenure().exit());

        assertThat(calls.get(Turn.PASSES).result).isNotDone();
        world.pass(ofMillis(2));
        assertThat(calls.get(Turn.PASSES).tenure().token)
                .isGreaterThan(calls.get(Turn.PASSES - 1).tenure().token);
    }

    @Test
    void aFairLockIsNotPassed() {
        LockSpec fair = LockSpec.lock("x", LockKind.FAIR);
        Call first = a.call(fair, FOREVER);
        Call other = b.call(fair, FOREVER);
        Call third = a.call(fair, FOREVER);
        world.pass(ofMillis(2));

        first.tenure().exit();
        world.pass(ofMillis(2));

        assertThat(other.holds()).isTrue();
        assertThat(third.result).isNotDone();
    }

    @Test
    void aDowngradedClaimIsNotPassedButAdmitsReaders() {
        LockSpec read = LockSpec.lock("x", LockKind.READ);
        Call writer = a.lock("x", FOREVER);
        Call otherReader = b.call(read, FOREVER);
        Call nextWriter = a.lock("x", FOREVER);
        world.pass(ofMillis(2));

        HoldState reader = writer.tenure().joinAsReader(read);
        writer.tenure().exit();
        world.pass(ofMillis(2));
        assertThat(otherReader.holds()).isTrue();
        reader.exit();
        world.pass(ofMillis(2));

        assertThat(nextWriter.result).isNotDone();
    }

    @Test
    void aHungHolderWhoseTimeIsUpOpensTheLineAndItsLateUnlockTouchesNobody() {
        Call hung = a.lock("x", FOREVER);
        Call next = a.lock("x", FOREVER);
        world.pass(ofMillis(2));
        hung.tenure().limitTo(ofSeconds(1));

        world.pass(ofMillis(1005));
        assertThat(hung.tenure().isLost()).isTrue();
        hung.tenure().exit();
        world.pass(ofSeconds(30));

        assertThat(next.holds()).isTrue();
    }

    @Test
    void aWaiterWhoseNotificationIsLostFindsOutByItsTimer() {
        b.wire.fate = message -> message == Wire.Message.NOTIFICATION ? Wire.DROP : Wire.HOP;
        Call holder = a.lock("x", FOREVER);
        Call waiter = b.lock("x", FOREVER);
        world.pass(ofMillis(2));

        holder.tenure().exit();
        world.pass(ofSeconds(3));

        assertThat(waiter.holds()).isTrue();
    }

    @Test
    void aGrantFromAnotherTermOfTheStoreIsNotBelieved() {
        a.lock("x", FOREVER);
        Call waiter = b.lock("x", FOREVER);
        world.pass(ofMillis(2));

        b.engine.keeper.granted(b.stored("x").get(1).claim().id(), 7, "a deposed primary", Answer.UNKNOWN);
        world.pass(ofSeconds(1));

        assertThat(waiter.result).isNotDone();
    }

    @Test
    void aNotificationThatArrivesAfterTheClaimExpiredAdmitsNobody() {
        Call holder = a.lock("x", FOREVER);
        Call waiter = b.lock("x", FOREVER);
        world.pass(ofMillis(2));
        b.wire.fate =
                message -> message == Wire.Message.NOTIFICATION ? ofSeconds(15).toNanos() : Wire.DROP;

        holder.tenure().exit();
        Call successor = a.lock("x", FOREVER);
        world.pass(ofSeconds(20));

        assertThat(successor.holds()).isTrue();
        assertThat(waiter.result).isNotDone();
    }
}
