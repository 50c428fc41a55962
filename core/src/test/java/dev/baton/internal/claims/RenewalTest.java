package dev.baton.internal.claims;

import static dev.baton.support.Durations.FOREVER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.LossReason;
import dev.baton.internal.claims.Client.Call;
import dev.baton.spi.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a hold stays valid, and how it stops. */
class RenewalTest {
    private final World world = new World();
    private final Client a = new Client(world);
    private final Client b = new Client(world);

    @Test
    void tenThousandHoldsAreRenewedInBatches() {
        List<Call> holds = IntStream.range(0, 10_000)
                .mapToObj(i -> a.lock("x" + i, FOREVER))
                .toList();

        world.pass(Client.LEASE.multipliedBy(3));

        assertThat(holds).allMatch(Call::holds);
        assertThat(a.network.calls.stream().filter("renew"::equals)).hasSizeLessThan(300);
    }

    @Test
    void aHolderAndAWaiterWakeTheirTimersOnlyAFewTimesASecond() {
        Call holder = a.lock("x", FOREVER);
        b.lock("x", FOREVER);

        world.pass(ofSeconds(100));

        assertThat(holder.holds()).isTrue();
        assertThat(world.eventsScheduled()).isLessThan(2 * 5 * 100);
    }

    @ParameterizedTest
    @ValueSource(longs = {Network.DROP, Network.FAIL})
    void aHoldOutlastsHalfALeaseOfOutageWheneverItStarts(long fault) {
        for (long leaseMillis = 2000; leaseMillis <= 20_000; leaseMillis += 1000) {
            for (long start = 10; start < leaseMillis / 4 + 100; start += leaseMillis / 50) {
                World own = new World();
                Client client = new Client(own, ofMillis(leaseMillis));
                Call holder = client.lock("x", FOREVER);
                own.pass(ofMillis(start));

                client.network.fate = message -> fault;
                own.pass(ofMillis(leaseMillis / 2 - 1));
                client.network.fate = message -> Network.HOP;
                own.pass(ofMillis(leaseMillis));

                assertThat(holder.holds())
                        .as("a lease of %d ms, an outage from %d ms", leaseMillis, start)
                        .isTrue();
            }
        }
    }

    @Test
    void aHolderThatIsCutOffIsToldWellBeforeItsSuccessorEnters() {
        Call holder = a.lock("x", FOREVER);
        Call successor = b.lock("x", FOREVER);
        world.pass(ofMillis(2));
        List<Long> times = new ArrayList<>();
        holder.hold().addLossCallback(this, () -> times.add(world.nanos()));
        successor.result.thenRun(() -> times.add(-world.nanos()));

        a.network.fate = message -> Network.DROP;
        world.pass(Client.LEASE.plusMillis(100));

        assertThat(times).hasSize(2);
        assertThat(-times.get(1) - times.get(0)).isGreaterThan(ofMillis(900).toNanos());
    }

    @Test
    void validityCountsFromTheRequestAndNotFromTheAnswer() {
        a.network.fate =
                message -> message == Network.Message.REPLY ? ofMillis(1500).toNanos() : Network.HOP;
        Call holder = a.lock("x", FOREVER);

        world.pass(ofSeconds(2));

        assertThat(holder.hold().validNanos()).isEqualTo(ofSeconds(7).toNanos());
    }

    @Test
    void aLossIsFinalAlthoughTheClaimSurvived() {
        Call holder = a.lock("x", FOREVER);
        world.pass(ofMillis(2));
        a.network.fate =
                message -> message == Network.Message.REPLY ? ofSeconds(7).toNanos() : Network.HOP;

        world.pass(ofMillis(9100));
        assertThat(holder.holds()).isFalse();
        world.pass(ofMillis(600));

        assertThat(holder.holds()).isFalse();
    }

    @Test
    void aHoldIsInvalidAfterTheMachineSleptThroughItsLease() {
        Call holder = a.lock("x", FOREVER);
        world.pass(ofMillis(2));

        a.suspend(ofSeconds(11));

        assertThat(holder.holds()).isFalse();
    }

    @Test
    void aRevokedHolderIsToldButKeepsOthersOutUntilItReleases() {
        Call holder = a.lock("x", FOREVER);
        Call local = a.lock("x", FOREVER);
        world.pass(ofMillis(2));

        world.store.revokeHolders("x");
        world.pass(ofSeconds(5));
        assertThat(holder.hold().lostError("")).hasMessageContaining("revoked");
        assertThat(local.result).isNotDone();
        holder.release();
        world.pass(ofMillis(5));

        assertThat(local.holds()).isTrue();
    }

    @Test
    void aHoldWhoseRenewalGetsAnAnswerForANewClaimIsLost() {
        for (Answer answer : List.of(new Answer.Busy(Duration.ZERO, null), new Answer.Mismatch(3))) {
            Call holder = a.lock(answer.getClass().getSimpleName(), FOREVER);
            a.network.renewalAnswers = real -> answer;

            world.pass(ofSeconds(3));

            assertThat(holder.hold().lossReason()).isEqualTo(LossReason.FORGOTTEN);
        }
    }
}
