package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.JobRun;
import dev.baton.StoreUnavailableException;
import dev.baton.testservers.redis.RedisServer;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.aop.Advisor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

@Execution(ExecutionMode.CONCURRENT)
class RunOnceTest {
    private static final List<JobRun> CRON_RUNS = new CopyOnWriteArrayList<>();
    private static final List<JobRun> RATE_RUNS = new CopyOnWriteArrayList<>();

    @AutoClose
    static final RedisServer REDIS = RedisServer.start();

    @Configuration
    @EnableScheduling
    static class Ticking {
        @Autowired
        Baton baton;

        @RunOnce("cron")
        @Scheduled(cron = "* * * * * *")
        void everySecond() {
            CRON_RUNS.add(baton.job("cron").lastRun().orElseThrow());
        }

        @RunOnce("rate")
        @Scheduled(fixedRateString = "${rate}")
        void atARate() {
            RATE_RUNS.add(baton.job("rate").lastRun().orElseThrow());
        }
    }

    /** Spring itself drops a tick if the machine stalls for a whole period, so the count of ten then starts afresh. */
    @Test
    void threeInstancesOfWhichOneIsLateRunTenTicksTenTimes() {
        try (var a = ticking(Duration.ZERO);
                var b = ticking(Duration.ZERO);
                var late = ticking(Duration.ofMillis(400))) {
            Instant allUp = Instant.now();
            Locks.until(() -> CRON_RUNS.stream()
                    .map(JobRun::tick)
                    .anyMatch(tick -> tick.isAfter(allUp) && hasRunTenTicksFrom(tick)));
        }

        assertThat(CRON_RUNS.stream().map(JobRun::tick))
                .doesNotHaveDuplicates()
                .allMatch(tick -> tick.toEpochMilli() % 1000 == 0);
        assertThat(RATE_RUNS).hasSizeGreaterThan(2);
        for (int i = 1; i < RATE_RUNS.size(); i++) {
            assertThat(RATE_RUNS.get(i).tick())
                    .isAfterOrEqualTo(RATE_RUNS.get(i - 1).tick().plusSeconds(1));
        }
    }

    private static boolean hasRunTenTicksFrom(Instant first) {
        List<Instant> ticks = CRON_RUNS.stream().map(JobRun::tick).toList();
        return IntStream.range(0, 10).mapToObj(first::plusSeconds).allMatch(ticks::contains);
    }

    private static ConfigurableApplicationContext ticking(Duration lateBy) {
        ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
        scheduler.setPoolSize(2);
        scheduler.setClock(Clock.offset(Clock.systemUTC(), lateBy.negated()));
        return onRedis(Ticking.class)
                .set("rate=PT1S")
                .with(context -> context.registerBean(ThreadPoolTaskScheduler.class, () -> scheduler))
                .start();
    }

    private static App onRedis(Class<?> bean) {
        return App.of(bean).set("baton.store=" + REDIS.uri() + "?unsafe-no-guard=true");
    }

    static class Rare {
        @RunOnce
        @Scheduled(cron = "0 15 3 29 2 *", zone = "${zone:Asia/Kathmandu}")
        void leapDay() throws IOException {
            throw new IOException("valid: " + CurrentHold.get().isValid());
        }

        @RunOnce
        @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.HOURS)
        void hourly(Runnable body) {
            body.run();
        }
    }

    @Test
    void aFixedDelayRunsOncePerPeriodOnWhicheverInstanceIsFirst() {
        AtomicInteger runs = new AtomicInteger();
        try (var a = onRedis(Rare.class).start();
                var b = onRedis(Rare.class).start()) {
            a.getBean(Rare.class).hourly(runs::incrementAndGet);
            b.getBean(Rare.class).hourly(runs::incrementAndGet);
        }
        assertThat(runs).hasValue(1);
    }

    @Test
    void theTickIsInTheSchedulesZoneAndAFailureReachesTheScheduler() throws IOException {
        try (var app = App.inMemory(Rare.class).start()) {
            Rare rare = app.getBean(Rare.class);

            assertThatThrownBy(rare::leapDay).isInstanceOf(IOException.class).hasMessage("valid: true");
            rare.leapDay();

            JobRun run = app.getBean(Baton.class)
                    .job(Rare.class.getName() + ".leapDay")
                    .lastRun()
                    .orElseThrow();
            assertThat(LocalTime.ofInstant(run.tick(), ZoneId.of("Asia/Kathmandu")))
                    .isEqualTo("03:15");
            assertThat(run.outcome()).isEqualTo(JobRun.Outcome.FAILED);
        }
    }

    /** Stands for any retry library, at the outermost order that an application can give it. */
    @Configuration
    static class OutermostRetry {
        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static Advisor retry() {
            MethodInterceptor twice = call -> {
                try {
                    return ((ProxyMethodInvocation) call).invocableClone().proceed();
                } catch (IllegalStateException firstFailure) {
                    return call.proceed();
                }
            };
            var advisor =
                    new DefaultPointcutAdvisor(AnnotationMatchingPointcut.forMethodAnnotation(RunOnce.class), twice);
            advisor.setOrder(Ordered.HIGHEST_PRECEDENCE);
            return advisor;
        }
    }

    @Test
    void aRetryOfAnyOrderRunsTheMethodAgainAndItsFailureIsThrown() {
        AtomicInteger attempts = new AtomicInteger();
        try (var app = App.inMemory(OutermostRetry.class, Rare.class).start()) {
            assertThatThrownBy(() -> app.getBean(Rare.class).hourly(() -> {
                        throw new IllegalStateException("attempt " + attempts.incrementAndGet());
                    }))
                    .hasMessage("attempt 2");
        }
    }

    static class EverySecond {
        @RunOnce("paused")
        @Scheduled(cron = "* * * * * *")
        void run(Runnable body) {
            body.run();
        }
    }

    @Test
    void theLatestTickThatFallsDueInTheStoresPauseRunsWhenThePauseEnds() {
        AtomicInteger runs = new AtomicInteger();
        try (RedisServer redis = RedisServer.start();
                var app = App.of(EverySecond.class)
                        .set("baton.store=" + redis.uri() + "?guard=5s", "baton.lease=3s")
                        .start()) {
            Instant flushed = Instant.now();
            redis.call("FLUSHALL");
            assertThatThrownBy(() -> app.getBean(Baton.class).lock("paused").tryLock())
                    .isInstanceOf(StoreUnavailableException.class);
            long pauseBegan = Instant.now().getEpochSecond();
            Locks.until(() -> Instant.now().getEpochSecond() > pauseBegan);

            app.getBean(EverySecond.class).run(runs::incrementAndGet);

            assertThat(runs).hasValue(1);
            assertThat(app.getBean(Baton.class)
                            .job("paused")
                            .lastRun()
                            .orElseThrow()
                            .tick())
                    .isAfter(flushed.plusSeconds(4));
        }
    }
}
