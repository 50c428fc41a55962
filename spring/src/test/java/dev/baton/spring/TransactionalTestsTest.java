package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spring.autoconfigure.BatonAutoConfiguration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** An application's own test, whose transaction has written its fixtures at a level where Baton would refuse a lock. */
@SpringJUnitConfig
@TestPropertySource(properties = "baton.store=mem:")
@Transactional(isolation = Isolation.REPEATABLE_READ)
class TransactionalTestsTest {
    @Configuration
    @EnableTransactionManagement
    @ImportAutoConfiguration(BatonAutoConfiguration.class)
    @Import(Shop.class)
    static class Application {
        @Bean
        DataSource dataSource() {
            DataSource database = new EmbeddedDatabaseBuilder()
                    .setType(EmbeddedDatabaseType.H2)
                    .generateUniqueName(true)
                    .build();
            new JdbcTemplate(database).execute("CREATE TABLE stock (code VARCHAR(36) PRIMARY KEY, units INT)");
            return database;
        }

        @Bean
        DataSourceTransactionManager transactionManager(DataSource dataSource) {
            return new DataSourceTransactionManager(dataSource);
        }
    }

    @Test
    void aLockJoinsTheTransactionOfATest(@Autowired Shop shop) throws Exception {
        shop.jdbc().update("INSERT INTO stock VALUES ('tea', 1)");
        assertThat(shop.lockedTransaction("tea", () -> shop.sellOne(Shop.Access.JDBC, "tea")))
                .isTrue();
        assertThat(shop.lockedTransaction("tea", () -> shop.sellOne(Shop.Access.JDBC, "tea")))
                .isFalse();
    }
}
