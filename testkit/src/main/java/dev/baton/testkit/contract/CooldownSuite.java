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

/** A cooldown lets one call pass per period, and leaves nothing behind. */
interface CooldownSuite {
    Duration LONG_PERIOD = LONGEST_WAIT.multipliedBy(4);

    @Check
    default void oneOfManyRacingCallsStartsACooldown(Fixture s) {
        AtomicInteger passed = new AtomicInteger();

        s.onEach(List.of(s.a, s.b, s.c), 3, (client, worker) -> {
            Cooldown cooldown = client.cooldown(s.name, LONG_PERIOD);
            if (worker % 2 == 0 ? cooldown.tryStart() : join(cooldown.tryStartAsync())) {
                passed.incrementAndGet();
            } else {
                assertThat(cooldown.retryAfter()).isBetween(LONGEST_WAIT, LONG_PERIOD.plusSeconds(3));
            }
        });

        assertThat(passed).hasValue(1);
        assertThat(s.d.inspector().show(s.name).cooldown()).isPresent();
        assertThat(s.show(s.name).isFree()).isTrue();
    }

    @Check
    @Check.Lengthy
    default void aCooldownEndsByItselfAndALateResetLeavesTheNextOneAlone(Fixture s) {
        Duration period = Duration.ofSeconds(1);
        Cooldown slowWork = s.a.cooldown(s.name, period);
        long before = System.nanoTime();
        assertThat(slowWork.tryStart()).isTrue();

        eventually(() ->
                assertThat(join(s.x.cells().read("cool:" + s.name)).value()).isNull());
        assertThat(since(before)).isGreaterThan(period.minusMillis(100));
        assertThat(join(s.call(() -> s.a.cooldown(s.name, LONG_PERIOD).tryStart())))
                .isTrue();

        assertThat(slowWork.reset()).isFalse();
        assertThat(s.a.cooldown(s.name, period).reset()).isFalse();
        assertThat(s.b.cooldown(s.name, period).tryStart()).isFalse();
    }

    @Check
    default void onlyTheCallerThatStartedACooldownCanResetIt(Fixture s) {
        assertThat(s.a.cooldown(s.name, LONG_PERIOD).tryStart()).isTrue();
        Cooldown refused = s.a.cooldown(s.name, LONG_PERIOD);
        assertThat(refused.tryStart()).isFalse();
        assertThat(refused.reset()).isFalse();
        assertThat(s.b.cooldown(s.name, LONG_PERIOD).reset()).isFalse();

        assertThat(s.a.cooldown(s.name, LONG_PERIOD).reset()).isTrue();

        Cooldown next = s.b.cooldown(s.name, LONG_PERIOD);
        assertThat(join(next.tryStartAsync())).isTrue();
        assertThat(join(s.call(next::reset))).isTrue();
        assertThat(s.c.inspector().show(s.name).cooldown()).isEmpty();
    }

    @Check
    default void anybodyCanDeleteACooldown(Fixture s) {
        assertThat(s.a.cooldown(s.name, LONG_PERIOD).tryStart()).isTrue();

        assertThat(s.b.cooldown(s.name, LONG_PERIOD).delete()).isTrue();

        assertThat(s.b.cooldown(s.name, LONG_PERIOD).delete()).isFalse();
        assertThat(s.c.cooldown(s.name, LONG_PERIOD).tryStart()).isTrue();
    }

    @Check
    default void aStartWhoseReplyIsLostStillPasses(Fixture s) {
        LossyStore lossy = new LossyStore(s.store);
        Baton client = s.connect(s.builder().store(lossy));
        lossy.loseNextReplyTo("compareAndSet", () -> {});

        assertThat(client.cooldown(s.name, LONG_PERIOD).tryStart()).isTrue();

        lossy.assertReplyWasLost();
        assertThat(client.cooldown(s.name, LONG_PERIOD).tryStart()).isFalse();
    }

    @Check
    default void aCooldownTakesTheLongestNameAndRefusesAnEmptyPeriod(Fixture s) {
        String longest = s.name + "x".repeat(512 - s.name.length());

        assertThat(s.a.cooldown(longest, LONG_PERIOD).tryStart()).isTrue();
        assertThat(s.b.cooldown(longest, LONG_PERIOD).tryStart()).isFalse();
        assertThatIllegalArgumentException().isThrownBy(() -> s.a.cooldown(s.name, ZERO));
    }
}
