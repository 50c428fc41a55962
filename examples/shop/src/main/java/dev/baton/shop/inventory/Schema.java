package dev.baton.shop.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.Baton;
import java.io.IOException;
import java.sql.DatabaseMetaData;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.jdbc.support.MetaDataAccessException;
import org.springframework.stereotype.Component;

/** Creates the tables that are missing. */
@Component
class Schema implements InitializingBean {
    private final Baton baton;
    private final DataSource dataSource;
    private final Database database;

    Schema(Baton baton, DataSource dataSource, Database database) {
        this.baton = baton;
        this.dataSource = dataSource;
        this.database = database;
    }

    @Override
    public void afterPropertiesSet() throws IOException, InterruptedException, MetaDataAccessException {
        String product = JdbcUtils.extractDatabaseMetaData(dataSource, DatabaseMetaData::getDatabaseProductName);
        String script = new ClassPathResource("tables.sql", Schema.class)
                .getContentAsString(UTF_8)
                .replace("BIGSERIAL", product.equals("PostgreSQL") ? "BIGSERIAL" : "BIGINT AUTO_INCREMENT");

        // Instances start together, and IF NOT EXISTS can fail when two run it at once.
        baton.lock("schema").call(Duration.ofMinutes(1), hold -> {
            for (String statement : script.strip().split(";", -1)) {
                if (!statement.isBlank()) {
                    database.inTransaction(() -> database.update(statement));
                }
            }
            return true;
        });
    }
}
