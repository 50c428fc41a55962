package dev.baton.jdbc.internal.connection;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Takes connections from the application's data source, which is usually a pool. */
public record DataSourceConnections(DataSource dataSource) implements ConnectionSource {
    /** After a switchover, every idle connection of a pool may still lead to the old primary. */
    private static final int MAX_STALE_CONNECTIONS = 32;

    @Override
    public Connection connect() throws SQLException {
        Connection borrowed = dataSource.getConnection();
        Object druidPool = druidPoolThatReclaims(borrowed);
        if (druidPool == null) {
            return borrowed;
        }
        borrowed.close();
        try {
            return (Connection) call(call(druidPool, "createPhysicalConnection"), "getPhysicalConnection");
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException("Druid gave no connection.", e);
        }
    }

    /**
     * With {@code removeAbandoned}, Druid takes back any connection that has been borrowed for long, and gives it to the
     * application as it is. Baton then asks the pool for a connection that has its filters but is not pooled. Other
     * pools close a connection that they take back. Druid is optional, so its public methods are called by name.
     */
    private static @Nullable Object druidPoolThatReclaims(Connection borrowed) {
        try {
            Class<?> pooled = Class.forName("com.alibaba.druid.pool.DruidPooledConnection");
            if (!borrowed.isWrapperFor(pooled)) {
                return null;
            }
            Object pool = call(call(borrowed.unwrap(pooled), "getConnectionHolder"), "getDataSource");
            return Boolean.TRUE.equals(call(pool, "isRemoveAbandoned")) ? pool : null;
        } catch (ReflectiveOperationException | SQLException notDruid) {
            return null;
        }
    }

    private static Object call(Object target, String method) throws ReflectiveOperationException {
        return target.getClass().getMethod(method).invoke(target);
    }

    @Override
    public boolean skipServer(int failures) {
        return failures <= MAX_STALE_CONNECTIONS;
    }
}
