package dev.baton.jdbc.internal.cell;

import dev.baton.jdbc.internal.connection.Database;
import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.connection.Worker;
import dev.baton.jdbc.internal.schema.FailoverGuard;
import dev.baton.jdbc.internal.schema.Tables;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.spi.Page;
import dev.baton.support.queue.QueuedClaim;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Cells on SQL. Reads and writes that are pending together share one {@link CellTransaction}. */
public final class JdbcCells implements Cells {
    private static final int PAGE = 100;
    /** A large value takes up more of a batch, which keeps a statement to a few megabytes. */
    private static final int BYTES_PER_COST = 4096;

    /** A read, or a write and then a read. */
    private record Access(Key key, @Nullable Consumer<CellTransaction> write, CompletableFuture<Cell> result) {}

    private final Worker worker;
    private final Database database;
    private final Tables tables;
    private final FailoverGuard guard;
    private final CellWatches watches;
    private final String namespace;
    private final Worker.Handler<Access> handler = this::run;

    public JdbcCells(
            Worker worker,
            Database database,
            Tables tables,
            FailoverGuard guard,
            CellWatches watches,
            String namespace) {
        this.worker = worker;
        this.database = database;
        this.tables = tables;
        this.guard = guard;
        this.watches = watches;
        this.namespace = namespace;
    }

    @Override
    public CompletableFuture<Cell> read(String name) {
        return submit(Key.of(namespace, name), null, 0);
    }

    @Override
    public CompletableFuture<Cell> compareAndSet(
            String name, @Nullable String expected, @Nullable String value, @Nullable Duration keep) {
        Key key = Key.of(namespace, name);
        return submit(
                key, cells -> cells.compareAndSet(key, expected, value, keep), value == null ? 0 : value.length());
    }

    private CompletableFuture<Cell> submit(Key key, @Nullable Consumer<CellTransaction> write, int bytes) {
        Access access = new Access(key, write, new CompletableFuture<>());
        worker.add(handler, access, key, access.result, Math.min(Worker.MAX_BATCH, 1 + bytes / BYTES_PER_COST));
        worker.wake();
        return access.result;
    }

    private void run(List<Access> accesses, long deadline) {
        List<Cell> cells = database.run(deadline, session -> transact(session, accesses));
        for (int i = 0; i < cells.size(); i++) {
            accesses.get(i).result.complete(cells.get(i));
        }
    }

    private List<Cell> transact(Session session, List<Access> accesses) throws SQLException {
        List<Key> keys = accesses.stream().map(Access::key).toList();
        if (tables.areNotSetUp(session)) {
            Instant now = QueuedClaim.instant(session.now());
            return keys.stream()
                    .map(key -> new Cell(key.name(), null, now, Instant.ofEpochMilli(1)))
                    .toList();
        }
        List<Key> toWrite = accesses.stream()
                .filter(access -> access.write != null)
                .map(Access::key)
                .toList();
        CellTransaction transaction = new CellTransaction(session, guard, keys, toWrite);
        List<Cell> cells = new ArrayList<>();
        for (Access access : accesses) {
            if (access.write != null) {
                access.write.accept(transaction);
            }
            cells.add(transaction.get(access.key));
        }
        if (!toWrite.isEmpty()) {
            watches.changed(transaction.commit());
        }
        return cells;
    }

    @Override
    public Watch watch(String name, Runnable onChange) {
        Watch watch = watches.add(Key.of(namespace, name), onChange);
        worker.wake();
        return watch;
    }

    @Override
    public CompletableFuture<Page<Cell>> list(String prefix, @Nullable String cursor) {
        return worker.submit(session -> {
            if (tables.areNotSetUp(session)) {
                return new Page<>(List.of(), null);
            }
            Sql names = Sql.of("SELECT name FROM baton_cell WHERE ")
                    .plus(Key.range(namespace, prefix, cursor))
                    .plus(" ORDER BY name")
                    .plus(session.syntax().limit(PAGE));
            List<Key> keys = session.list(names, row -> Key.read(row, 1));
            CellTransaction cells = new CellTransaction(session, guard, keys, List.of());
            return new Page<>(
                    keys.stream()
                            .map(cells::get)
                            .filter(cell -> cell.value() != null)
                            .toList(),
                    keys.size() < PAGE ? null : keys.get(PAGE - 1).name());
        });
    }
}
