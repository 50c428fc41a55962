package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.JobRun;
import dev.baton.reactor.ReactorLocks;
import dev.baton.spring.Cooldown.WhenActive;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** {@link RunOnce} and {@link Cooldown} on methods whose work goes on after they return. */
class ReactiveJobAndCooldownTest {
    private static final List<Instant> TICKS = new CopyOnWriteArrayList<>();

    private final String namespace = "baton.namespace=" + UUID.randomUUID();

    @AutoClose
    private final ConfigurableApplicationContext app =
            App.inMemory(Service.class).set(namespace).start();

    private final Service service = app.getBean(Service.class);
    private final Baton baton = app.getBean(Baton.class);

    static class Service {
        @Cooldown(value = "'mono'", period = "1h", resetOn = Exception.class)
        <T> Mono<T> submit(Mono<T> work) {
            return work;
        }

        @Cooldown(value = "'flux'", period = "1h", whenActive = WhenActive.SKIP)
        Flux<Integer> export() {
            return Flux.just(1, 2);
        }

        @Cooldown(value = "'stage'", period = "1h")
        CompletableFuture<String> send() {
            return CompletableFuture.completedFuture("sent");
        }

        @RunOnce("flux")
        @Scheduled(fixedRate = 3_600_000)
        <T> Flux<T> hourly(Flux<T> work) {
            return work;
        }

        @RunOnce("stage")
        @Scheduled(cron = "0 15 3 29 2 *")
        CompletableFuture<Void> failing() {
            return CompletableFuture.failedFuture(new IllegalStateException("The export failed"));
        }

        @RunOnce("plain")
        @Scheduled(fixedRate = 3_600_000)
        int plain() {
            return 7;
        }
    }

    @Test
    void eachSubscriptionIsACallAndNothingStartsBeforeIt() {
        Mono<String> unused = service.submit(Mono.just("unused"));
        Mono<String> submit = service.submit(Mono.just("done"));

        assertThat(submit.block(LONG)).isEqualTo("done");
        assertThatThrownBy(() -> submit.block(LONG)).isInstanceOf(CooldownActiveException.class);
        assertThatThrownBy(() -> unused.block(LONG)).isInstanceOf(CooldownActiveException.class);
    }

    @Test
    void aSkippedFluxIsEmptyAndARefusedStageFails() {
        assertThat(service.export().collectList().block(LONG)).containsExactly(1, 2);
        assertThat(service.export().collectList().block(LONG)).isEmpty();
        assertThat(service.send()).succeedsWithin(LONG).isEqualTo("sent");
        assertThat(service.send())
                .failsWithin(LONG)
                .withThrowableThat()
                .withCauseInstanceOf(CooldownActiveException.class);
    }

    @Test
    void aFailureEndsThePeriodButACancellationDoesNot() {
        assertThatThrownBy(() ->
                        service.submit(Mono.error(new ArithmeticException())).block(LONG))
                .isInstanceOf(ArithmeticException.class);

        CompletableFuture<Void> began = new CompletableFuture<>();
        Disposable call = service.submit(Mono.never().doOnSubscribe(subscription -> began.complete(null)))
                .subscribe();
        assertThat(began).succeedsWithin(LONG);
        call.dispose();

        await().atMost(LONG)
                .during(Duration.ofMillis(300))
                .untilAsserted(() -> assertThatThrownBy(
                                () -> service.submit(Mono.never()).block(Duration.ofSeconds(10)))
                        .isInstanceOf(CooldownActiveException.class));
    }

    @Test
    void aJobHasItsHoldWhileItsFluxRunsAndIsThenEmptyForThePeriod() {
        Flux<Boolean> job = service.hourly(
                ReactorLocks.currentHold("flux").map(hold -> hold.isValid()).flux());
        assertThat(baton.job("flux").lastRun()).isEmpty();

        assertThat(job.collectList().block(LONG)).containsExactly(true);
        assertThat(baton.job("flux").lastRun().map(JobRun::outcome)).contains(JobRun.Outcome.SUCCEEDED);
        assertThat(job.collectList().block(LONG)).isEmpty();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void theFailureOfAJobsFutureIsLoggedBecauseTheSchedulerIgnoresIt(CapturedOutput output) {
        assertThat(service.failing()).failsWithin(LONG).withThrowableThat().withMessageContaining("The export failed");

        assertThat(output.getAll()).contains("The job \"stage\" failed", "The export failed");
        assertThat(baton.job("stage").lastRun().map(JobRun::outcome)).contains(JobRun.Outcome.FAILED);
    }

    @Test
    void aBlockingJobMayReturnAValue() {
        assertThat(service.plain()).isEqualTo(7);
        assertThat(service.plain()).isZero();
    }

    @Configuration
    @EnableScheduling
    static class Ticking {
        @Autowired
        Baton baton;

        /** Spring calls this once, and subscribes at each tick. */
        @RunOnce("ticking")
        @Scheduled(cron = "* * * * * *")
        public Mono<Void> everySecond() {
            return Mono.fromRunnable(
                    () -> TICKS.add(baton.job("ticking").lastRun().orElseThrow().tick()));
        }
    }

    @Test
    void twoInstancesRunEachTickOfAScheduledMonoOnce() {
        try (var first = App.inMemory(Ticking.class).set(namespace).start();
                var second = App.inMemory(Ticking.class).set(namespace).start()) {
            await().atMost(LONG).until(() -> TICKS.size() >= 3);
        }
        assertThat(TICKS).doesNotHaveDuplicates();
    }
}
