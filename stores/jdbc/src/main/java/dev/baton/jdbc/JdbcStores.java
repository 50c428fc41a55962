package dev.baton.jdbc;

import dev.baton.jdbc.internal.JdbcStore;
import dev.baton.jdbc.internal.connection.DataSourceConnections;
import dev.baton.spi.StoreFactory;
import dev.baton.support.Redactor;
import java.util.Objects;
import javax.sql.DataSource;

/** Makes a store on the application's own {@link DataSource}. A JDBC URL needs no factory: use it as the store's URI. */
public final class JdbcStores {
    private JdbcStores() {}

    /**
     * Returns a store in the database behind {@code dataSource}, which Baton leaves open.
     *
     * <p>Each client keeps one connection for as long as it is open, so that a full pool cannot stop renewals. On
     * PostgreSQL it takes a second one while it waits in a slow queue. It uses them on its own threads and never in a caller's
     * transaction, and it gives them back with the settings that they had.
     */
    public static StoreFactory of(DataSource dataSource) {
        Objects.requireNonNull(dataSource, "dataSource");
        return context -> JdbcStore.open(new DataSourceConnections(dataSource), new Redactor(""), context);
    }
}
