package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.baton.Baton;
import dev.baton.spring.autoconfigure.BatonProperties;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.MongoServer;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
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
    void aMisspeltPropertyStopsTheStartUp() {
        assertThatThrownBy(App.inMemory().set("baton.leese=5s")::start)
                .hasMessage("baton.leese is not a property of Baton. Did you mean baton.lease?");
        assertThatThrownBy(App.inMemory().set("baton.default.wait=5s")::start)
                .hasMessageContaining("Did you mean baton.default-wait?");
        assertThatThrownBy(App.inMemory().set("baton.redis.host=cache")::start)
                .hasMessageContainingAll("baton.redis.host is not a property", "baton.store-bean");
        App.inMemory()
                .set("baton.defaultWait=5s", "baton.latch_retention=1h")
                .start()
                .close();
    }

    @Test
    void onlyMisspeltEnvironmentVariablesStopTheStartUp() {
        assertThatThrownBy(withVariables(Map.of("BATON_NAMESPCE", "shop"))::start)
                .hasMessageContaining("Did you mean baton.namespace?");

        Map<String, Object> harmless =
                Map.of("BATON_DEFAULT_WAIT", "3s", "BATON_PORT", "tcp://10.0.0.1:80", "BATON_SERVICE_HOST", "10.0.0.1");
        try (var app = withVariables(harmless).start()) {
            assertThat(app.getBean(BatonProperties.class).defaultWait()).isEqualTo("3s");
        }
    }

    private static App withVariables(Map<String, Object> variables) {
        return App.inMemory()
                .with(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables)));
    }

    static class ByTenant extends AbstractRoutingDataSource {
        ByTenant() {
            setTargetDataSources(Map.of("a", new DriverManagerDataSource("jdbc:h2:mem:tenant")));
        }

        @Override
        protected Object determineCurrentLookupKey() {
            return null;
        }
    }

    @Test
    void aRoutingDataSourceWithoutADefaultAsksForAStore() {
        assertThatThrownBy(App.of(ByTenant.class)::start)
                .hasMessageContainingAll("chooses a database for each request", "Set baton.store");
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

    static void assertExcludes(ConfigurableApplicationContext app, String uri) throws InterruptedException {
        try (Baton other = Baton.builder()
                        .store(uri)
                        .namespace(app.getBean(BatonProperties.class).namespace())
                        .requestTimeout(Locks.REQUEST_TIMEOUT)
                        .connect();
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

    @Test
    @Needs(Program.MONGODB)
    void usesTheApplicationsMongoClientWithTheDatabaseInItsUri() throws Exception {
        try (MongoServer mongo = MongoServer.start();
                MongoClient client = MongoClients.create(mongo.uri())) {
            Supplier<App> withClient =
                    () -> App.of().with(context -> context.getBeanFactory().registerSingleton("mongo", client));

            assertThatThrownBy(withClient.get()::start).hasMessageContaining("Set spring.mongodb.database");
            try (var app = withClient
                    .get()
                    .set("spring.data.mongodb.uri=" + mongo.uri())
                    .start()) {
                assertExcludes(app, mongo.uri());
            }
        }
    }
}
