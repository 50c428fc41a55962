package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockTimeoutException;
import dev.baton.testservers.redis.RedisServer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.ClassUtils;

/** Observations, the meters as Prometheus sees them, and the dashboard and alerts that query them. */
class MonitoringTest {
    private static final Pattern METRIC = Pattern.compile("(baton_\\w+)(?:\\{([^}]*)})?");

    private static final Pattern GROUPING = Pattern.compile("by \\((?!job)(\\w+)[^)]*\\) \\([a-z_]+\\((baton_\\w+)");

    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final ObservationRegistry observations = ObservationRegistry.create();

    static class Shop {
        @WithLock(value = "'stock:' + #code", waitFor = "0s")
        <T> T sell(String code, Supplier<T> work) {
            return work.get();
        }

        @WithLock("'coupon'")
        void redeem() {}

        @Cooldown(value = "'submit'", period = "1h", whenActive = Cooldown.WhenActive.SKIP)
        void submit() {}

        @RunOnce
        @Scheduled(fixedRate = 3_600_000)
        void report(Runnable work) {
            work.run();
        }
    }

    private ConfigurableApplicationContext start(App app) {
        observations.observationConfig().observationHandler(new DefaultMeterObservationHandler(meters));
        var context = app.set("baton.namespace=" + UUID.randomUUID())
                .with(beans -> beans.registerBean(ObservationRegistry.class, () -> observations))
                .start();
        context.getBeansOfType(MeterBinder.class).values().forEach(binder -> binder.bindTo(meters));
        return context;
    }

    private static void useEverything(ConfigurableApplicationContext app) throws Exception {
        Shop shop = app.getBean(Shop.class);
        Baton baton = app.getBean(Baton.class);
        shop.sell("secret-tea", () -> "");
        try (Hold other = Locks.takeAsAnother(baton, "stock:secret-tea")) {
            assertThatThrownBy(() -> shop.sell("secret-tea", () -> "")).isInstanceOf(LockTimeoutException.class);
        }
        shop.redeem();
        shop.submit();
        shop.submit();
        assertThatThrownBy(() -> shop.report(() -> List.of().get(0))).isInstanceOf(IndexOutOfBoundsException.class);
        shop.report(() -> {});
        baton.<String, String>batcher((name, hold, items) -> items).call("secret-batch", "item", LONG);
    }

    @Test
    void eachMethodHasItsOwnTimersAndNoTagHasAName() throws Exception {
        try (var app = start(App.inMemory(Shop.class))) {
            useEverything(app);

            assertThat(count("baton.method.wait", "Shop.sell", "acquired")).isOne();
            assertThat(count("baton.method.wait", "Shop.sell", "busy")).isOne();
            assertThat(count("baton.method.hold", "Shop.sell", "released")).isOne();
            assertThat(count("baton.method.hold", "Shop.redeem", "released")).isOne();
            assertThat(count("baton.method.cooldown", "Shop.submit", "passed")).isOne();
            assertThat(count("baton.method.cooldown", "Shop.submit", "refused")).isOne();
            assertThat(count("baton.method.job", "Shop.report", "failed")).isOne();
            assertThat(count("baton.method.job", "Shop.report", "already_ran")).isOne();
            Locks.until(() -> meters.summary("baton.batch.size").totalAmount() == 1
                    && meters.timer("baton.batch.run", "outcome", "succeeded").count() == 1);
            assertThat(meters.scrape()).doesNotContain("secret");
        }
    }

    private long count(String timer, String method, String outcome) {
        return meters.get(timer)
                .tags("method", method, "outcome", outcome)
                .timer()
                .count();
    }

    @Test
    void theHoldIsAChildOfTheCallersSpanAndTheParentOfTheMethodsSpans() {
        try (var app = start(App.inMemory(Shop.class))) {
            Observation request = Observation.createNotStarted("request", observations);

            Observation inside =
                    request.observe(() -> app.getBean(Shop.class).sell("tea", observations::getCurrentObservation));

            assertThat(inside.getContextView().getContextualName()).isEqualTo("baton hold Shop.sell");
            assertThat(inside.getContextView().getParentObservation()).isSameAs(request);
        }
    }

    @Test
    void healthAndAGaugeShowThePauseAfterRedisHasLostItsData() throws Exception {
        try (RedisServer redis = RedisServer.start();
                var app = start(App.of().set("baton.store=" + redis.uri() + "?guard=1s"))) {
            assertThat(health(app)).startsWith("UP").contains(String.valueOf(redis.port()));

            // The flush is repeated, because a slow machine can miss one short pause.
            Locks.until(() -> {
                redis.call("FLUSHALL");
                return health(app).startsWith("OUT_OF_SERVICE") && pause() > 0;
            });

            Locks.until(() -> health(app).startsWith("UP") && pause() == 0);
            redis.kill();
            app.getBean(Baton.class).close();
            assertThat(health(app)).startsWith("DOWN");
            assertThat(pause()).isNaN();
        }
    }

    private double pause() {
        return meters.get("baton.store.pause").timeGauge().value();
    }

    /** The health types are in different packages in Boot 3 and Boot 4. */
    private static String health(ConfigurableApplicationContext app) throws Exception {
        Object indicator = app.getBean("batonHealthIndicator");
        return ClassUtils.getMethod(indicator.getClass().getInterfaces()[0], "health")
                .invoke(indicator)
                .toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"grafana-dashboard.json", "prometheus-alerts.yml"})
    void theQueriesUseOnlyMetricsAndLabelsThatExist(String file) throws Exception {
        String queries = Files.readString(Path.of("..", "docs", "spring", file)).replace("\\\"", "\"");
        try (var app = start(App.inMemory(Shop.class))) {
            useEverything(app);
            List<String> series = meters.scrape().lines().toList();

            List<MatchResult> metrics = METRIC.matcher(queries).results().toList();
            assertThat(metrics).hasSizeGreaterThan(4);
            for (MatchResult metric : metrics) {
                String selector = metric.group(2) == null ? "" : metric.group(2);
                assertThat(series)
                        .as(metric.group())
                        .anyMatch(line -> isOf(metric.group(1), line) && line.contains(selector));
            }
            for (MatchResult grouping : GROUPING.matcher(queries).results().toList()) {
                assertThat(series)
                        .as(grouping.group())
                        .anyMatch(line -> isOf(grouping.group(2), line) && line.contains(grouping.group(1) + "=\""));
            }
        }
    }

    private static boolean isOf(String metric, String line) {
        return line.startsWith(metric + "{") || line.startsWith(metric + " ");
    }
}
