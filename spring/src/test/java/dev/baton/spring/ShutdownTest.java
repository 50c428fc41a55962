package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.testservers.redis.RedisServer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.integration.channel.NullChannel;
import org.springframework.integration.endpoint.MessageProducerSupport;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

class ShutdownTest {
    static class Script implements DisposableBean {
        final CompletableFuture<Hold> started = new CompletableFuture<>();
        final CompletableFuture<Void> mayEnd = new CompletableFuture<>();
        final CompletableFuture<Boolean> endedWell = new CompletableFuture<>();

        @Override
        public void destroy() {
            endedWell.complete(false);
        }
    }

    @Configuration
    @EnableScheduling
    static class Working {
        private final Script script;

        Working(Script script) {
            this.script = script;
        }

        @Bean
        static ThreadPoolTaskScheduler taskScheduler() {
            return new ThreadPoolTaskScheduler();
        }

        @RunOnce("job")
        @Scheduled(fixedRateString = "1h")
        void job() {
            script.started.complete(CurrentHold.get());
            script.mayEnd.join();
            script.endedWell.complete(CurrentHold.get().isValid());
        }

        @WithLock(value = "'job'", waitFor = "1h")
        boolean waiter() {
            return true;
        }
    }

    static class Adapter extends MessageProducerSupport {
        private final Baton baton;
        boolean lockedWhileDraining;

        Adapter(Baton baton) {
            this.baton = baton;
            setOutputChannel(new NullChannel());
        }

        @Override
        protected void doStop() {
            lockedWhileDraining = baton.lock("last message").tryLock();
        }
    }

    @Test
    void aSpringIntegrationAdapterStopsWhileLocksStillWork() {
        var app = App.inMemory(Adapter.class).start();
        Adapter adapter = app.getBean(Adapter.class);

        app.close();

        assertThat(adapter.lockedWhileDraining).isTrue();
    }

    @Test
    void theWaiterFailsAtOnceAndTheJobKeepsItsLockToItsEnd() throws Exception {
        try (RedisServer redis = RedisServer.start();
                Baton observer = Locks.connect(redis.uri() + "?unsafe-no-guard=true");
                var app = App.of(Script.class, Working.class)
                        .set("baton.store=" + redis.uri() + "?unsafe-no-guard=true")
                        .set("spring.lifecycle.timeout-per-shutdown-phase=5m")
                        .start()) {
            Script script = app.getBean(Script.class);
            Working working = app.getBean(Working.class);
            assertThat(script.started).succeedsWithin(LONG);
            CompletableFuture<Thread> thread = new CompletableFuture<>();
            Future<Boolean> waiter = Locks.inThread(() -> thread.complete(Thread.currentThread()) && working.waiter());
            Locks.until(() -> thread.join().getState() == Thread.State.TIMED_WAITING);

            Future<Boolean> closing = Locks.inThread(() -> {
                app.close();
                return true;
            });
            try {
                assertThat(waiter)
                        .failsWithin(LONG)
                        .withThrowableThat()
                        .withCauseInstanceOf(IllegalStateException.class);
                assertThat(observer.lock("job").tryLock()).isFalse();
                assertThat(closing).isNotDone();
            } finally {
                script.mayEnd.complete(null);
            }
            assertThat(closing).succeedsWithin(LONG);
            assertThat(script.endedWell).isCompletedWithValue(true);
            assertThat(Locks.isFree(observer, "job")).isTrue();
        }
    }
}
