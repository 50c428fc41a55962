package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.testservers.redis.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.integration.channel.NullChannel;
import org.springframework.integration.endpoint.MessageProducerSupport;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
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

        @RunOnce(value = "job", rerunIfRunnerDies = true)
        @Scheduled(fixedRate = 3_600_000)
        void job() {
            script.started.complete(CurrentHold.get());
            script.mayEnd.join();
            script.endedWell.complete(CurrentHold.get().isValid());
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
            baton.lock("last message").unlock();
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
    void aStandbyClosesAtOnceAndTheRunnerKeepsItsLockToItsEnd() throws Exception {
        try (RedisServer redis = RedisServer.start();
                Baton observer = Locks.connect(redis.uri() + "?unsafe-no-guard=true");
                var app = working(redis)) {
            Script script = app.getBean(Script.class);
            assertThat(script.started).succeedsWithin(LONG);

            var standby = working(redis);
            Locks.until(() -> standby.getBean(ThreadPoolTaskScheduler.class).getActiveCount() == 1);

            Future<Boolean> closing = closeInThread(app);
            try {
                assertThat(closeInThread(standby)).succeedsWithin(LONG);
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

    private static ConfigurableApplicationContext working(RedisServer redis) {
        var lifecycle = new DefaultLifecycleProcessor();
        lifecycle.setTimeoutPerShutdownPhase(LONG.multipliedBy(5).toMillis());
        return App.of(Script.class, Working.class)
                .set("baton.store=" + redis.uri() + "?unsafe-no-guard=true")
                .with(context ->
                        context.registerBean("lifecycleProcessor", DefaultLifecycleProcessor.class, () -> lifecycle))
                .start();
    }

    static class Orders {
        private final AtomicInteger shipped = new AtomicInteger();

        @WithLock("'orders'")
        int ship() {
            return shipped.incrementAndGet();
        }
    }

    /** Its first task lasts until Spring destroys the executor, so all the others are still queued then. */
    static class Backlog extends ThreadPoolTaskExecutor {
        final CompletableFuture<Void> destroying = new CompletableFuture<>();

        Backlog() {
            setWaitForTasksToCompleteOnShutdown(true);
            setAwaitTerminationSeconds(60);
        }

        @Override
        public void destroy() {
            destroying.complete(null);
            super.destroy();
        }
    }

    @Test
    void tasksThatAreStillQueuedInAnExecutorTakeTheirLocks() {
        var app = App.inMemory(Backlog.class, Orders.class).start();
        Backlog backlog = app.getBean(Backlog.class);
        Orders orders = app.getBean(Orders.class);
        backlog.execute(backlog.destroying::join);
        List<Future<Integer>> tasks =
                Stream.generate(() -> backlog.submit(orders::ship)).limit(20).toList();

        app.close();

        assertThat(tasks.get(19)).succeedsWithin(LONG).isEqualTo(20);
    }

    static class Flusher implements DisposableBean {
        private final Orders orders;
        int shipped;

        Flusher(Orders orders) {
            this.orders = orders;
        }

        @Override
        public void destroy() {
            shipped = orders.ship();
        }
    }

    @Test
    void aDestroyMethodTakesItsLockAndThenBatonCloses() {
        var app = App.inMemory(Flusher.class, Orders.class).start();
        Flusher flusher = app.getBean(Flusher.class);
        Baton baton = app.getBean(Baton.class);

        app.close();

        assertThat(flusher.shipped).isOne();
        assertThatIllegalStateException().isThrownBy(() -> baton.lock("late").tryLock());
    }

    /** Returns once the application has announced that it is closing. */
    private static Future<Boolean> closeInThread(ConfigurableApplicationContext app) {
        CompletableFuture<Void> announced = new CompletableFuture<>();
        app.addApplicationListener(event -> announced.complete(null));
        Future<Boolean> closing = Locks.inThread(() -> {
            app.close();
            return true;
        });
        announced.join();
        return closing;
    }
}
