package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.StoreUnavailableException;
import dev.baton.spring.autoconfigure.BatonEndpoint;
import dev.baton.testkit.servers.Route;
import dev.baton.testservers.redis.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.integration.support.locks.LockRegistry;

/** A whole application, which finds the starter as users' applications do. */
class ActuatorTest {
    @AutoClose
    static final RedisServer REDIS = RedisServer.start();

    @AutoClose
    static final Route ROUTE = REDIS.route();

    private static ConfigurableApplicationContext app;

    private final Baton baton = app.getBean(Baton.class);

    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration",
                "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
                "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration",
                "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration",
                "org.springframework.boot.autoconfigure.mongo.MongoAutoConfiguration",
                "org.springframework.boot.autoconfigure.r2dbc.R2dbcAutoConfiguration",
                "org.springframework.boot.autoconfigure.integration.IntegrationAutoConfiguration"
            })
    static class Application {}

    @BeforeAll
    static void start() {
        app = SpringApplication.run(
                Application.class,
                "--baton.store=" + ROUTE.uri() + "?unsafe-no-guard=true",
                "--baton.request-timeout=" + Locks.REQUEST_TIMEOUT,
                "--spring.application.name=shop",
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--management.endpoints.web.exposure.include=health,baton",
                "--management.endpoint.health.show-details=always");
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void theEndpointShowsHoldersWithTokensAsText() throws Exception {
        try (Hold hold = baton.lock("view/a b").acquire(LONG);
                Hold second = baton.lock("view/c").acquire(LONG)) {
            baton.latch("view/latch", 3).countDown();
            baton.job("view/job").runOncePer(LONG, () -> {});

            assertThat(request("GET", "baton?name=view%2Fa%20b").body())
                    .contains("\"token\":\"" + hold.token() + "\"", "\"application\":\"shop\"")
                    .doesNotContain("view/c");
            assertThat(request("GET", "baton").body())
                    .contains("view/a b", "view/c", "\"remaining\":2", "\"succeeded\"", "\"truncated\":false");
            assertThat(request("GET", "baton?prefix=view&limit=1").body()).contains("\"truncated\":true");
        }
        assertThat(request("GET", "baton?name=unknown").body()).contains("\"free\":true");
    }

    @Test
    void theEndpointChangesNothingAndRefusesBadInput() throws Exception {
        assertThat(request("POST", "baton").statusCode()).isEqualTo(405);
        assertThat(request("DELETE", "baton").statusCode()).isEqualTo(405);
        assertThat(request("GET", "baton?limit=0").statusCode()).isEqualTo(400);
        assertThat(request("GET", "baton?name=").statusCode()).isEqualTo(400);
    }

    @Test
    void theEndpointIsAbsentUnlessExposedAndHealthCanBeSwitchedOff() {
        try (var plain =
                App.inMemory().set("management.health.baton.enabled=false").start()) {
            assertThat(plain.getBeansOfType(BatonEndpoint.class)).isEmpty();
            assertThat(plain.containsBean("batonHealthIndicator")).isFalse();
        }
    }

    @Test
    void healthAndTheErrorCountFollowTheStore() throws Exception {
        Locks.until(() -> request("GET", "health/baton").body().contains("\"UP\""));
        ROUTE.refuse();
        try {
            assertThat(request("GET", "health/baton").body()).contains("\"DOWN\"", "StoreUnavailableException");
            assertThatThrownBy(() -> baton.lock("down").acquire(Duration.ZERO))
                    .isInstanceOf(StoreUnavailableException.class);
            assertThat(meters().counter("baton.store.errors").count()).isPositive();
        } finally {
            ROUTE.heal();
            Locks.until(() -> request("GET", "health/baton").body().contains("\"UP\""));
        }
    }

    @Test
    void metersCountWithoutNames() throws Exception {
        int before = meters().getMeters().stream()
                .filter(meter -> meter.getId().getName().startsWith("baton"))
                .toList()
                .size();
        Hold hold = baton.fairLock("secret-name").acquireAsync(LONG).join();
        assertThat(baton.fairLock("secret-name").tryLock()).isFalse();
        Locks.lose(baton, hold);
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
        baton.fairLock("another-name").acquire(LONG).close();

        Locks.until(() -> meters().timer("baton.lock.hold", "kind", "fair").count() == 2
                && meters().timer("baton.lock.wait", "kind", "fair").count() == 3
                && meters().counter("baton.lock.timeouts", "kind", "fair").count() == 1
                && meters().counter("baton.lock.losses", "reason", "revoked").count() == 1);
        assertThat(meters().getMeters())
                .filteredOn(meter -> meter.getId().getName().startsWith("baton"))
                .hasSize(before)
                .noneMatch(meter -> meter.getId().toString().contains("-name"));
    }

    @Test
    void springIntegrationGetsTheSameLocks() throws Throwable {
        UUID key = UUID.randomUUID();

        app.getBean(BatonLockRegistry.class).executeLocked(key, () -> {
            assertThat(Locks.isFree(baton, key.toString())).isFalse();
        });
        assertThat(app.getBean(LockRegistry.class)).isInstanceOf(BatonLockRegistry.class);
        assertThat(Locks.isFree(baton, key.toString())).isTrue();
    }

    private static MeterRegistry meters() {
        return app.getBean(MeterRegistry.class);
    }

    private static HttpResponse<String> request(String method, String path) throws Exception {
        URI uri = URI.create(
                "http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port") + "/actuator/" + path);
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(uri)
                                .method(method, HttpRequest.BodyPublishers.noBody())
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }
}
