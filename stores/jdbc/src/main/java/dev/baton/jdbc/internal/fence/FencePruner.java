package dev.baton.jdbc.internal.fence;

import dev.baton.support.Threads;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the fence tables of this process small. A check has only the application's transaction, in which deleting other
 * rows could deadlock. So this class remembers the data sources, and prunes on a thread that ends with its work.
 */
public final class FencePruner {
    private static final Logger LOG = LoggerFactory.getLogger(FencePruner.class);
    private static final int KEPT_NAMES = 10_000;
    private static final int CHECKS_BETWEEN_RUNS = 2_000;

    private static final List<WeakReference<DataSource>> SOURCES = new CopyOnWriteArrayList<>();
    private static final AtomicInteger CHECKS = new AtomicInteger();
    private static final AtomicBoolean RUNNING = new AtomicBoolean();

    private FencePruner() {}

    /** Creates the table if it is missing, and prunes it from now on. */
    public static void manage(DataSource source) throws SQLException {
        withTable(source, table -> {
            table.create();
            SOURCES.removeIf(known -> known.refersTo(null) || known.refersTo(source));
            SOURCES.add(new WeakReference<>(source));
            if (table.greatestTokenBeyond(KEPT_NAMES).isPresent()) {
                inBackground(() -> prune(source));
            }
        });
    }

    /** Each checked name may have added a row. */
    public static void countChecks(int names) {
        if (CHECKS.addAndGet(names) >= CHECKS_BETWEEN_RUNS && RUNNING.compareAndSet(false, true)) {
            CHECKS.set(0);
            inBackground(() -> {
                try {
                    SOURCES.stream()
                            .map(WeakReference::get)
                            .filter(Objects::nonNull)
                            .forEach(FencePruner::prune);
                } finally {
                    RUNNING.set(false);
                }
            });
        }
    }

    private static void inBackground(Runnable work) {
        Threads.daemons("fence-pruner").newThread(work).start();
    }

    private static void prune(DataSource source) {
        try {
            withTable(source, table -> {
                OptionalLong surplus = table.greatestTokenBeyond(KEPT_NAMES);
                if (surplus.isPresent()) {
                    table.deleteUpTo(surplus.getAsLong());
                }
            });
        } catch (SQLException | RuntimeException failure) {
            LOG.warn("Cannot delete the old rows of baton_fence now. The user needs the DELETE right on it", failure);
        }
    }

    private static void withTable(DataSource source, Work work) throws SQLException {
        try (Connection connection = source.getConnection()) {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(true);
            try {
                work.run(new FenceTable(connection));
            } finally {
                connection.setAutoCommit(autoCommit);
            }
        }
    }

    private interface Work {
        void run(FenceTable table) throws SQLException;
    }
}
