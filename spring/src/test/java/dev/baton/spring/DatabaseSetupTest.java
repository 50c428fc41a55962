package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.annotation.Transactional;

@ExtendWith(OutputCaptureExtension.class)
class DatabaseSetupTest {
    private static final String WARNING = "freezes just before its commit";

    static class Service {
        @WithLock("'sale'")
        @Transactional
        void sell() {}
    }

    static class FencedService {
        @WithLock(value = "'sale'", fenced = true)
        @Transactional
        void sell() {}
    }

    static class CarefreeService {
        @WithLock(value = "'sale'", databaseLock = false)
        @Transactional
        void sell() {}
    }

    @Test
    void aDatabaseWithoutAdvisoryLocksIsNamedOnceAtStartUp(CapturedOutput log) {
        try (var app = App.inMemory(Service.class).withJdbc().start()) {
            assertThat(log.getAll()).contains(WARNING, "H2 has no advisory locks");
            app.getBean(Service.class).sell();
            assertThat(log.getAll()).containsOnlyOnce(WARNING);
        }
    }

    @Test
    void aFencedOrSwitchedOffMethodNeedsNoWarning(CapturedOutput log) {
        try (var app = App.inMemory(FencedService.class, CarefreeService.class)
                .withJdbc()
                .start()) {
            app.getBean(FencedService.class).sell();
            app.getBean(CarefreeService.class).sell();
        }
        assertThat(log.getAll()).doesNotContain(WARNING);
    }

    @Test
    void aRoutingDataSourceWithoutADefaultGetsTheFenceInEachTarget() {
        AtomicReference<String> tenant = new AtomicReference<>();
        AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return tenant.get();
            }
        };
        router.setTargetDataSources(Map.of("north", database(), "south", database()));
        try (var app = App.inMemory(FencedService.class)
                .with(context -> context.registerBean(DataSource.class, () -> router))
                .withJdbc()
                .start()) {
            for (String name : List.of("north", "south")) {
                tenant.set(name);
                app.getBean(FencedService.class).sell();
                assertThat(new JdbcTemplate(router).queryForList("SELECT * FROM baton_fence"))
                        .hasSize(1);
            }
        }
    }

    private static DataSource database() {
        return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }
}
