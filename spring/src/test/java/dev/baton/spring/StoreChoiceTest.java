package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

@Execution(ExecutionMode.CONCURRENT)
class StoreChoiceTest {
    @Test
    void withNoCandidateSaysWhatToSet() {
        assertThatThrownBy(App.of()::start).hasMessageContainingAll("has no store", "Set baton.store");
    }

    @Test
    void withSeveralCandidatesListsThem() {
        App app = App.of().withJdbc().with(context -> context.registerBean("other", DriverManagerDataSource.class));
        app.with(
                context -> context.registerBean("third", DriverManagerDataSource.class, bean -> bean.setPrimary(true)));

        assertThatThrownBy(app::start).hasMessageContainingAll("[other, third]", "Set baton.store-bean");
    }

    @Test
    void neverFallsBackToBootsEmbeddedDatabase() {
        assertThatThrownBy(App.of().withJdbc()::start)
                .hasMessageContainingAll("inside this process", "Set baton.store");
    }

    @Test
    void badPropertiesAreNamed() {
        assertThatThrownBy(App.inMemory().set("baton.lease=30")::start)
                .hasMessageContainingAll("baton.lease", "give a number and a unit");
        assertThatThrownBy(App.inMemory().set("baton.default-wait=soon")::start)
                .hasStackTraceContaining("baton.default-wait: \"soon\" is not a duration");
        assertThatThrownBy(App.inMemory().set("baton.store-bean=dataSource")::start)
                .hasMessageContaining("Remove one");
        assertThatThrownBy(App.of().withJdbc().set("baton.store-bean=datasource")::start)
                .hasMessageContaining("[dataSource]");
    }

    @Test
    void aLockInTheCallersDatabaseSurvivesTheCallersRollbackAndCommitsNothingOfIt() throws Exception {
        var dataSource = new TransactionAwareDataSourceProxy(
                new DriverManagerDataSource("jdbc:h2:mem:rollback;DB_CLOSE_DELAY=-1"));
        try (var app = App.of()
                .with(context -> context.registerBean("shop", TransactionAwareDataSourceProxy.class, () -> dataSource))
                .withJdbc()
                .set("baton.store-bean= shop ", "baton.join-transactions=true")
                .start()) {
            JdbcTemplate sql = app.getBean(JdbcTemplate.class);
            Baton baton = app.getBean(Baton.class);
            sql.execute("CREATE TABLE written (n INT)");

            app.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
                sql.update("INSERT INTO written VALUES (1)");
                baton.lock("a").lock();
                transaction.setRollbackOnly();
            });

            assertThat(sql.queryForList("SELECT * FROM written")).isEmpty();
            assertThat(Locks.isFree(baton, "a")).isFalse();
            baton.lock("a").unlock();
            assertThat(Locks.isFree(baton, "a")).isTrue();
        }
    }

    /** Waits out the guard of a new Redis, as a first deployment does. */
    @Test
    void usesTheApplicationsRedisWithItsPasswordAndDatabaseAlsoAfterAPause() throws Exception {
        try (RedisServer redis = RedisServer.start("--requirepass", "s3cret");
                var app = App.of()
                        .withRedis()
                        .set("spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + redis.port())
                        .set("spring.data.redis.password=s3cret", "spring.data.redis.database=3")
                        .start()) {
            app.stop();
            app.start();

            assertExcludes(app, redis.uri() + "/3");
        }
    }

    @Test
    void usesTheApplicationsSentinels() throws Exception {
        try (var redis = RedisSentinel.start();
                var app = App.of()
                        .withRedis()
                        .set("spring.data.redis.sentinel.master=" + RedisSentinel.NAME)
                        .set("spring.data.redis.sentinel.nodes="
                                + redis.sentinels().get(0).address())
                        .start()) {
            assertExcludes(app, redis.uri());
        }
    }

    @Test
    void usesTheApplicationsCluster() throws Exception {
        try (var redis = RedisCluster.start();
                var app = App.of()
                        .withRedis()
                        .set("spring.data.redis.cluster.nodes="
                                + redis.nodes().get(0).address())
                        .start()) {
            assertExcludes(app, redis.uri());
        }
    }

    @Test
    void leavesTheSchemaEmptyUntilTheMigrationsHaveRun(@TempDir Path folder) throws Exception {
        Path script = Files.writeString(
                folder.resolve("schema.sql"),
                "CREATE TABLE found AS SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'BATON%'");
        try (var app = App.of(NeedsBaton.class)
                .withJdbc()
                .withSqlScripts()
                .set("baton.store-bean=dataSource", "spring.sql.init.schema-locations=" + script.toUri())
                .start()) {
            JdbcTemplate sql = app.getBean(JdbcTemplate.class);

            assertThat(sql.queryForList("SELECT * FROM found")).isEmpty();
            assertThat(sql.queryForList("SELECT * FROM baton_claim")).isNotEmpty();
        }
    }

    record NeedsBaton(Baton baton) {}

    @Test
    void usesTheApplicationsCurator() throws Exception {
        try (ZooKeeperServer zooKeeper = ZooKeeperServer.start();
                CuratorFramework curator =
                        CuratorFrameworkFactory.newClient(zooKeeper.address(), new RetryOneTime(100))) {
            curator.start();
            try (var app = App.of()
                    .with(context -> context.registerBean(CuratorFramework.class, () -> curator))
                    .start()) {
                assertExcludes(app, zooKeeper.uri());
            }
        }
    }

    private static void assertExcludes(ConfigurableApplicationContext app, String uri) throws InterruptedException {
        try (Baton other = Locks.connect(uri);
                var hold = app.getBean(Baton.class).lock("a").acquire(LONG)) {
            assertThat(other.lock("a").tryLock()).isFalse();
        }
    }

    @Test
    void theIdeLearnsOfEachProperty() throws Exception {
        String metadata = new ClassPathResource("META-INF/spring-configuration-metadata.json")
                .getContentAsString(StandardCharsets.UTF_8);

        assertThat(List.of("store", "store-bean", "lease", "default-wait", "join-transactions"))
                .allSatisfy(name -> assertThat(metadata).contains("\"baton." + name + "\""));
        assertThat(metadata).contains("How long a claim outlives its process");
    }
}
