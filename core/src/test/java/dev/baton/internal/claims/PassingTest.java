package dev.baton.internal.claims;

import static dev.baton.support.Durations.FOREVER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.LockKind;
import dev.baton.LossReason;
import dev.baton.internal.claims.Client.Call;
import dev.baton.internal.codec.Label;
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

        first.release();

        assertThat(second.holds()).isTrue();
        assertThat(second.hold().token()).isEqualTo(first.hold().token() + 1);
        assertThat(a.network.calls).containsExactly("claim");
    }

    @Test
    void whenTheTurnIsOverAnotherProcessComesFirstWithoutAskingAgain() {
        Call first = a.lock("x", FOREVER);
        Call second = a.lock("x", FOREVER);
        Call other = b.lock("x", FOREVER);
        world.pass(ofMillis(22));

        first.release();
        world.pass(ofMillis(2));

        assertThat(other.holds()).isTrue();
        assertThat(second.result).isNotDone();
        assertThat(b.network.calls).containsExactly("claim");
    }

    @Test
    void aTurnEndsBeforeItsTokensReachThoseOfTheNextGrant() {
        List<Call> calls = Stream.generate(() -> a.lock("x", FOREVER))
                .limit(Label.TOKENS_PER_GRANT + 1)
                .toList();
        world.pass(ofMillis(2));

        calls.subList(0, Label.TOKENS_PER_GRANT).forEach(call -> call.release());

        assertThat(calls.get(Label.TOKENS_PER_GRANT).result).isNotDone();
        world.pass(ofMillis(2));
        assertThat(calls.get(Label.TOKENS_PER_GRANT).hold().token())
                .isGreaterThan(calls.get(Label.TOKENS_PER_GRANT - 1).hold().token());
    }

    @Test
    void aFairLockIsNotPassed() {
        LockSpec fair = LockSpec.lock("x", LockKind.FAIR);
        Call first = a.call(fair, FOREVER);
        Call other = b.call(fair, FOREVER);
        Call third = a.call(fair, FOREVER);
        world.pass(ofMillis(2));

        first.release();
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

        HoldState reader = writer.hold().addReader(read);
        writer.release();
        world.pass(ofMillis(2));
        assertThat(otherReader.holds()).isTrue();
        reader.release(true);
        world.pass(ofMillis(2));

        assertThat(nextWriter.result).isNotDone();
    }

    @Test
    void aHungHolderWhoseTimeIsUpLetsTheNextInAndItsLateUnlockTouchesNobody() {
        Call hung = a.lock("x", FOREVER);
        Call next = a.lock("x", FOREVER);
        world.pass(ofMillis(2));
        hung.hold().limitTo(ofSeconds(1));

        world.pass(ofMillis(1005));
        assertThat(hung.hold().lossReason()).isEqualTo(LossReason.MAX_HOLD);
        hung.release();
        world.pass(ofSeconds(30));

        assertThat(next.holds()).isTrue();
    }

    @Test
    void aWaiterWhoseNotificationIsLostFindsOutByItsTimer() {
        b.network.fate = message -> message == Network.Message.NOTIFICATION ? Network.DROP : Network.HOP;
        Call holder = a.lock("x", FOREVER);
        Call waiter = b.lock("x", FOREVER);
        world.pass(ofMillis(2));

        holder.release();
        world.pass(ofSeconds(3));

        assertThat(waiter.holds()).isTrue();
    }

    @Test
    void aGrantFromAnotherTermOfTheStoreIsNotBelieved() {
        a.lock("x", FOREVER);
        Call waiter = b.lock("x", FOREVER);
        world.pass(ofMillis(2));

        b.registry.granted(world.store.queue("x").get(1).claim.id(), 7, "a deposed primary", Answer.UNKNOWN);
        world.pass(ofSeconds(1));

        assertThat(waiter.result).isNotDone();
    }

    @Test
    void aNotificationThatArrivesAfterTheClaimExpiredAdmitsNobody() {
        Call holder = a.lock("x", FOREVER);
        Call waiter = b.lock("x", FOREVER);
        world.pass(ofMillis(2));
        b.network.fate = message ->
                message == Network.Message.NOTIFICATION ? ofSeconds(15).toNanos() : Network.DROP;

        holder.release();
        Call successor = a.lock("x", FOREVER);
        world.pass(ofSeconds(20));

        assertThat(successor.holds()).isTrue();
        assertThat(waiter.result).isNotDone();
    }
}
