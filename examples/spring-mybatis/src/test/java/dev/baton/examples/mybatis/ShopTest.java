package dev.baton.examples.mybatis;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.JobRun;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.sql.MySqlServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class ShopTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @AutoClose
    static final MySqlServer MARIADB = MySqlServer.startMariaDb();

    @AutoClose
    static final RedisServer REDIS = RedisServer.start();

    @Test
    void theEmbeddedDefaultSellsRefusesABusyLockAndRunsItsJob() {
        try (var shop = start("--baton.default-wait=2s")) {
            Baton baton = shop.getBean(Baton.class);
            try (Hold other =
                    baton.lock("stock:tea").acquireAsync(Duration.ofMinutes(1)).join()) {
                HttpResponse<String> busy = buy(shop, "tea", 7).join();
                assertThat(busy.statusCode()).isEqualTo(409);
                assertThat(busy.body()).contains("Try again");
            }
            assertThat(buy(shop, "tea", 7).join().statusCode()).isEqualTo(201);
            assertThat(buy(shop, "tea", 7).join().body()).contains("409", "already been sent");
            assertThat(buy(shop, "coffee", 7).join().statusCode()).isEqualTo(404);

            shop.getBean(Stock.class).reportSales();
            assertThat(baton.job("sales-report").lastRun().map(JobRun::outcome)).contains(JobRun.Outcome.SUCCEEDED);
        }
    }

    @Test
    void twoInstancesSellExactlyTheStockWithLocksInTheDatabase() {
        try (var first = onMariaDb();
                var second = onMariaDb()) {
            assertSellExactlyTheStock(first, second);
        }
    }

    @Test
    void twoInstancesSellExactlyTheStockWithLocksInRedisAndAnswer503WithoutIt() {
        String redis = "--baton.store=" + REDIS.uri() + "?unsafe-no-guard=true";
        try (var first = onMariaDb(redis);
                var second = onMariaDb(redis)) {
            assertSellExactlyTheStock(first, second);

            REDIS.kill();
            assertThat(buy(first, "tea", 1000).join().statusCode()).isEqualTo(503);
        }
    }

    private static void assertSellExactlyTheStock(
            ConfigurableApplicationContext first, ConfigurableApplicationContext second) {
        MARIADB.execute("DELETE FROM sale", "UPDATE product SET units = 100");
        assertThat(buy(first, "TEA", 500).join().statusCode()).isEqualTo(404);
        assertThat(buy(first, "tea", 500).join().statusCode()).isEqualTo(201);
        assertThat(buy(second, "tea", 500).join().statusCode()).isEqualTo(409);

        List<CompletableFuture<HttpResponse<String>>> rush = IntStream.range(1, 160)
                .mapToObj(customer -> buy(customer % 2 == 0 ? first : second, "tea", customer))
                .toList();

        assertThat(rush.stream().collect(groupingBy(answer -> answer.join().statusCode(), counting())))
                .isEqualTo(Map.of(201, 99L, 410, 60L));
        assertThat(first.getBean(Sale.Table.class).selectCount(null)).isEqualTo(100);
        assertThat(second.getBean(Stock.class).find("tea").units()).isZero();
    }

    private static ConfigurableApplicationContext onMariaDb(String... more) {
        Stream<String> settings = Stream.of(
                "--spring.profiles.active=mariadb",
                "--spring.datasource.url=" + MARIADB.uri(),
                "--baton.default-wait=2m");
        return start(Stream.concat(settings, Stream.of(more)).toArray(String[]::new));
    }

    /** The long times keep the tests right on a slow machine. */
    private static ConfigurableApplicationContext start(String... more) {
        Stream<String> settings =
                Stream.of("--server.port=0", "--shop.double-submit=10m", "--baton.request-timeout=5s");
        return SpringApplication.run(
                ShopApplication.class, Stream.concat(settings, Stream.of(more)).toArray(String[]::new));
    }

    private static CompletableFuture<HttpResponse<String>> buy(
            ConfigurableApplicationContext shop, String code, long customer) {
        String port = shop.getEnvironment().getProperty("local.server.port");
        URI uri = URI.create("http://127.0.0.1:" + port + "/products/" + code + "/sales?customer=" + customer);
        return HTTP.sendAsync(
                HttpRequest.newBuilder(uri)
                        .POST(HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
