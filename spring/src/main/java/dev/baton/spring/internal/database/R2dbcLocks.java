package dev.baton.spring.internal.database;

import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionMetadata;
import io.r2dbc.spi.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.r2dbc.connection.ConnectionHolder;
import org.springframework.transaction.reactive.TransactionContext;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Does for a reactive transaction what {@link AdvisoryLocks} does for JDBC. The two exclude each other. */
public final class R2dbcLocks {
    private record Attempt(List<String> busy, boolean hasSnapshot) {}

    private final TransactionContext transaction;
    private final AdvisorySupport support;
    private final List<Mono<?>> releases = new CopyOnWriteArrayList<>();

    public R2dbcLocks(TransactionContext transaction, AdvisorySupport support) {
        this.transaction = transaction;
        this.support = support;
    }

    /**
     * Locks the names on each connection of the transaction.
     *
     * @param worthWaiting tells whether to go on waiting for a name that another session has
     */
    public Mono<Void> lock(List<String> names, Predicate<String> worthWaiting, Duration wait) {
        long deadline = System.nanoTime() + support.waitNanos(wait);
        return Flux.fromIterable(List.copyOf(transaction.getResources().values()))
                .ofType(ConnectionHolder.class)
                .map(ConnectionHolder::getConnection)
                .concatMap(connection -> sqlFor(connection).flatMap(sql -> {
                    if (sql.needsRelease()) {
                        // A cancelled attempt may have succeeded, and releasing a name that we lack does no harm.
                        releases.add(query(connection, sql.release(names), row -> true));
                    }
                    return await(connection, sql, names, worthWaiting, deadline, false);
                }))
                .then();
    }

    private Mono<AdvisorySql> sqlFor(Connection connection) {
        ConnectionMetadata about = connection.getMetadata();
        Database database = Database.named(
                about.getDatabaseProductName(), about.getDatabaseProductName() + about.getDatabaseVersion());
        return switch (database) {
            case POSTGRESQL -> Mono.just(AdvisorySql.of(database, support.namespace, ""));
            case MYSQL, MARIADB ->
                query(connection, AdvisorySql.IS_GALERA, row -> "ON".equals(row.get(1, String.class)))
                        .defaultIfEmpty(false)
                        .flatMap(galera -> galera
                                ? Mono.fromRunnable(() -> support.warn(AdvisorySupport.GALERA))
                                : query(
                                        connection,
                                        "SELECT DATABASE()",
                                        row -> AdvisorySql.of(
                                                database,
                                                support.namespace,
                                                Objects.toString(row.get(0, String.class), ""))));
            default -> Mono.fromRunnable(() -> support.warn(AdvisorySupport.lacking(about.getDatabaseProductName())));
        };
    }

    private static Mono<Void> await(
            Connection connection,
            AdvisorySql sql,
            List<String> names,
            Predicate<String> worthWaiting,
            long deadline,
            boolean waited) {
        return query(connection, sql.tryLock(names), row -> read(row, sql, names))
                .flatMap(attempt -> {
                    List<String> missing =
                            attempt.busy().stream().filter(worthWaiting).toList();
                    if (missing.isEmpty()) {
                        return waited && attempt.hasSnapshot() && attempt.busy().isEmpty()
                                ? Mono.error(
                                        new ConcurrencyFailureException(
                                                "This transaction took its snapshot while an earlier holder's transaction was still open. Try again"))
                                : Mono.empty();
                    }
                    if (System.nanoTime() - deadline >= 0) {
                        return Mono.error(AdvisorySql.timeout(missing.get(0)));
                    }
                    return Mono.delay(AdvisoryLocks.POLL_INTERVAL)
                            .then(Mono.defer(() -> await(connection, sql, missing, worthWaiting, deadline, true)));
                });
    }

    private static Attempt read(Row row, AdvisorySql sql, List<String> names) {
        List<String> busy = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            if (!(row.get(i) instanceof Number locked && locked.intValue() == 1)) {
                busy.add(names.get(i));
            }
        }
        return new Attempt(
                busy,
                sql.database() == Database.POSTGRESQL && AdvisorySql.hasSnapshot(row.get(names.size(), String.class)));
    }

    public Mono<Void> release() {
        return Flux.concat(releases).then();
    }

    private static <T> Mono<T> query(Connection connection, String sql, Function<Row, T> reader) {
        return Flux.defer(() -> connection.createStatement(sql).execute())
                .concatMap(result -> result.map((row, columns) -> reader.apply(row)))
                .singleOrEmpty();
    }
}
