package dev.baton.spring.internal.database;

import dev.baton.jdbc.JdbcFence;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Prepares the only or primary {@link DataSource} at start-up, or each of its targets if it routes. */
public final class DatabaseSetup {
    private static final Logger LOG = LoggerFactory.getLogger(DatabaseSetup.class);

    private DatabaseSetup() {}

    /** Makes a database without advisory locks known at start-up. Any other is probed at its first use. */
    public static void probeAdvisoryLocks(BeanFactory beans, AdvisorySupport support) {
        for (DataSource target : targets(beans)) {
            try (Connection connection = target.getConnection()) {
                support.open(connection, true);
            } catch (SQLException | RuntimeException failure) {
                LOG.debug("Cannot probe the database yet", failure);
            }
        }
    }

    /** This cannot wait for the first call: DDL would commit a MySQL transaction, or need a second connection. */
    public static void createFenceTable(BeanFactory beans) {
        List<DataSource> targets = targets(beans);
        for (DataSource target : targets) {
            try {
                JdbcFence.createTable(target);
            } catch (SQLException | RuntimeException failure) {
                // One of several targets may be a replica. A router that Spring does not know has no target yet.
                if (targets.size() == 1 && failure instanceof SQLException) {
                    throw new IllegalStateException("Cannot create the table for @WithLock(fenced = true)", failure);
                }
                LOG.warn(
                        "Cannot create baton_fence in a target of the routing DataSource. Call JdbcFence.createTable"
                                + " for each database that fenced methods write to",
                        failure);
            }
        }
    }

    private static List<DataSource> targets(BeanFactory beans) {
        DataSource primary = beans.getBeanProvider(DataSource.class).getIfUnique();
        return primary == null ? List.of() : targets(primary);
    }

    private static List<DataSource> targets(DataSource source) {
        DataSource inner = source;
        while (inner instanceof DelegatingDataSource wrapper && wrapper.getTargetDataSource() != null) {
            inner = wrapper.getTargetDataSource();
        }
        if (!(inner instanceof AbstractRoutingDataSource router)) {
            return List.of(source);
        }
        return Stream.concat(
                        router.getResolvedDataSources().values().stream(),
                        Stream.ofNullable(router.getResolvedDefaultDataSource()))
                .distinct()
                .flatMap(target -> targets(target).stream())
                .toList();
    }
}
