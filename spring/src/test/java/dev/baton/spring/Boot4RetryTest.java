package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Configuration;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Spring 7's own {@code Retryable} beside the annotations. */
class Boot4RetryTest {
    @Configuration
    @EnableAsync
    @EnableResilientMethods
    @EnableScheduling
    static class Features {}

    static class Attempts {
        final List<Long> tokens = new CopyOnWriteArrayList<>();
    }

    static class FailingJob {
        private final Attempts attempts;

        FailingJob(Attempts attempts) {
            this.attempts = attempts;
        }

        @RunOnce
        @Retryable(maxRetries = 2, delay = 1)
        @Scheduled(fixedRate = 3_600_000)
        public void run() {
            attempts.tokens.add(CurrentHold.get().token());
            throw new IllegalStateException("The report failed");
        }
    }

    @Test
    void aJobIsRetriedUnderOneHoldAndItsFailureReachesTheErrorHandler() {
        CompletableFuture<Throwable> heard = new CompletableFuture<>();
        ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
        scheduler.setErrorHandler(heard::complete);
        try (var app = App.inMemory(Features.class, Attempts.class, FailingJob.class)
                .with(context -> context.registerBean(ThreadPoolTaskScheduler.class, () -> scheduler))
                .start()) {
            assertThat(heard).succeedsWithin(LONG.dividedBy(3));
            assertThat(heard.join()).hasMessage("The report failed");
            List<Long> tokens = app.getBean(Attempts.class).tokens;
            assertThat(tokens).hasSize(3).containsOnly(tokens.get(0));
        }
    }

    static class AsyncJob extends FailingJob {
        AsyncJob(Attempts attempts) {
            super(attempts);
        }

        @Async
        @Override
        @Scheduled(fixedRate = 3_600_000)
        public void run() {
            super.run();
        }
    }

    @Test
    void anAsyncJobHasItsHoldOnTheThreadThatRunsIt() {
        try (var app =
                App.inMemory(Features.class, Attempts.class, AsyncJob.class).start()) {
            await().atMost(LONG).until(() -> app.getBean(Attempts.class).tokens.size() == 3);
        }
    }

    static class FailingSubmit {
        @Cooldown(value = "'submit'", period = "1h")
        @Retryable(maxRetries = 2, delay = 1)
        public void submit(List<String> attempts) {
            attempts.add("attempt");
            throw new IllegalStateException("The submit failed");
        }
    }

    @Test
    void aRetryIsNotRefusedByItsOwnCooldown() {
        List<String> attempts = new CopyOnWriteArrayList<>();
        try (var app = App.inMemory(Features.class, FailingSubmit.class).start()) {
            assertThatThrownBy(() -> app.getBean(FailingSubmit.class).submit(attempts))
                    .hasMessage("The submit failed");
        }
        assertThat(attempts).hasSize(3);
    }
}
