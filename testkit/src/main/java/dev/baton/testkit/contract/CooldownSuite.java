package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.since;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Baton;
import dev.baton.Cooldown;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A cooldown lets one call pass per period, and the store keeps nothing once the period is over. */
interface CooldownSuite {
    Duration LONG_PERIOD = LONGEST_WAIT.multipliedBy(4);

    @Check
    default void oneOfManyRacingCallsStartsACooldown(Fixture test) {
        AtomicInteger passed = new AtomicInteger();

        test.runOnEach(List.of(test.a, test.b, test.c), 3, (client, worker) -> {
            Cooldown cooldown = client.cooldown(test.name, LONG_PERIOD);
            if (worker % 2 == 0 ? cooldown.tryStart() : join(cooldown.tryStartAsync())) {
                passed.incrementAndGet();
            } else {
                assertThat(cooldown.retryAfter()).isBetween(LONGEST_WAIT, LONG_PERIOD.plusSeconds(3));
            }
        });

        assertThat(passed).hasValue(1);
        assertThat(test.d.inspector().show(test.name).cooldown()).isPresent();
        assertThat(test.show(test.name).isFree()).isTrue();
    }

    @Check
    @Check.Slow
    default void aCooldownExpiresAndALateResetDoesNotEndTheNextOne(Fixture test) {
        Duration period = Duration.ofSeconds(1);
        Cooldown slowWork = test.a.cooldown(test.name, period);
        long before = System.nanoTime();
        assertThat(slowWork.tryStart()).isTrue();

        eventually(() -> assertThat(
                        join(test.storeA.cells().read("cool:" + test.name)).value())
                .isNull());
        assertThat(since(before)).isGreaterThan(period.minusMillis(100));
        assertThat(join(test.call(() -> test.a.cooldown(test.name, LONG_PERIOD).tryStart())))
                .isTrue();

        assertThat(slowWork.reset()).isFalse();
        assertThat(test.a.cooldown(test.name, period).reset()).isFalse();
        assertThat(test.b.cooldown(test.name, period).tryStart()).isFalse();
    }

    @Check
    default void onlyTheCallerThatStartedACooldownCanResetIt(Fixture test) {
        assertThat(test.a.cooldown(test.name, LONG_PERIOD).tryStart()).isTrue();
        Cooldown refused = test.a.cooldown(test.name, LONG_PERIOD);
        assertThat(refused.tryStart()).isFalse();
        assertThat(refused.reset()).isFalse();
        assertThat(test.b.cooldown(test.name, LONG_PERIOD).reset()).isFalse();

        assertThat(test.a.cooldown(test.name, LONG_PERIOD).reset()).isTrue();

        Cooldown next = test.b.cooldown(test.name, LONG_PERIOD);
        assertThat(join(next.tryStartAsync())).isTrue();
        assertThat(join(test.call(next::reset))).isTrue();
        assertThat(test.c.inspector().show(test.name).cooldown()).isEmpty();
    }

    @Check
    default void anybodyCanDeleteACooldown(Fixture test) {
        assertThat(test.a.cooldown(test.name, LONG_PERIOD).tryStart()).isTrue();

        assertThat(test.b.cooldown(test.name, LONG_PERIOD).delete()).isTrue();

        assertThat(test.b.cooldown(test.name, LONG_PERIOD).delete()).isFalse();
        assertThat(test.c.cooldown(test.name, LONG_PERIOD).tryStart()).isTrue();
    }

    @Check
    default void aCooldownStartsEvenIfTheReplyIsLost(Fixture test) {
        LossyStore lossy = new LossyStore(test.store);
        Baton client = test.connect(test.builder().store(lossy));
        lossy.loseNextReplyTo("compareAndSet", () -> {});

        assertThat(client.cooldown(test.name, LONG_PERIOD).tryStart()).isTrue();

        lossy.assertReplyWasLost();
        assertThat(client.cooldown(test.name, LONG_PERIOD).tryStart()).isFalse();
    }

    @Check
    default void aCooldownAcceptsTheLongestNameAndRefusesAPeriodOfZero(Fixture test) {
        String longest = test.name + "x".repeat(512 - test.name.length());

        assertThat(test.a.cooldown(longest, LONG_PERIOD).tryStart()).isTrue();
        assertThat(test.b.cooldown(longest, LONG_PERIOD).tryStart()).isFalse();
        assertThatIllegalArgumentException().isThrownBy(() -> test.a.cooldown(test.name, ZERO));
    }
}
