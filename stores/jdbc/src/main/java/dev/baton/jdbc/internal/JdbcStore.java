package dev.baton.jdbc.internal;

import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.jdbc.internal.cell.CellWatches;
import dev.baton.jdbc.internal.cell.JdbcCells;
import dev.baton.jdbc.internal.connection.BackgroundTask;
import dev.baton.jdbc.internal.connection.ConnectionSource;
import dev.baton.jdbc.internal.connection.Connector;
import dev.baton.jdbc.internal.connection.Database;
import dev.baton.jdbc.internal.connection.Failures;
import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.connection.Worker;
import dev.baton.jdbc.internal.queue.ClaimListing;
import dev.baton.jdbc.internal.queue.GrantPoller;
import dev.baton.jdbc.internal.queue.NotificationListener;
import dev.baton.jdbc.internal.queue.Operation;
import dev.baton.jdbc.internal.queue.QueueBatcher;
import dev.baton.jdbc.internal.schema.FailoverGuard;
import dev.baton.jdbc.internal.schema.Marker;
import dev.baton.jdbc.internal.schema.Tables;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreStatus;
import dev.baton.spi.StoredClaim;
import dev.baton.support.AsyncLogger;
import dev.baton.support.Durations;
import dev.baton.support.PollInterval;
import dev.baton.support.Redactor;
import dev.baton.support.queue.QueuedClaim;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The store on SQL. Each call becomes a request to the {@link Worker}. */
public final class JdbcStore implements Store {
    private static final Logger LOG = AsyncLogger.of(JdbcStore.class);
    /** Loading a driver and creating tables take far longer than a request. */
    private static final Duration OPEN_TIMEOUT = Duration.ofSeconds(30);

    private final StoreContext context;
    private final Tables tables;
    private final FailoverGuard guard;
    private final NotificationListener notifications;
    private final QueueBatcher queues;
    private final Worker worker;
    private final JdbcCells cells;
    private final List<BackgroundTask> tasks;

    private JdbcStore(ConnectionSource source, Failures failures, StoreContext context) {
        this.context = context;
        tables = new Tables(context.lookOnly());
        guard = new FailoverGuard(context);
        Database database = new Database(new Connector(source, context), failures, tables::bind);
        PollInterval pollInterval = new PollInterval();
        notifications = new NotificationListener(new Connector(source, context), failures, pollInterval, context);
        GrantPoller poller = new GrantPoller(database, notifications, pollInterval, context);
        queues = new QueueBatcher(database, guard, poller, context);
        worker = new Worker(database, context.requestTimeout());
        CellWatches watches = new CellWatches(database);
        cells = new JdbcCells(worker, database, tables, guard, watches, context.namespace());
        Duration sweepInterval =
                Duration.ofMillis(Math.min(10_000, context.lease().toMillis() / 2));
        tasks = context.lookOnly()
                ? List.of(watches)
                : List.of(poller, watches, new Sweeper(database, guard, queues, context.clientId(), sweepInterval));
    }

    /** Connects, sets the tables up, and waits for the end of any pause. */
    public static Store open(ConnectionSource source, Redactor redactor, StoreContext context) {
        Failures failures = new Failures(redactor);
        JdbcStore store = new JdbcStore(source, failures, context);
        try {
            store.start();
            return store;
        } catch (ExecutionException e) {
            store.close();
            throw failures.explain(Objects.requireNonNullElse(e.getCause(), e), false);
        } catch (InterruptedException e) {
            store.close();
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("The thread was interrupted while it connected to the database.", e);
        }
    }

    private void start() throws ExecutionException, InterruptedException {
        worker.start();
        Duration pause = worker.submit(OPEN_TIMEOUT, session -> context.lookOnly() ? Duration.ZERO : setUp(session))
                .get();
        worker.schedule(tasks);
        if (!pause.isZero()) {
            LOG.warn("Waiting {}. {}.", Durations.format(pause), Marker.PAUSE_REASON);
            Thread.sleep(pause.toMillis() + 2);
        }
    }

    private Duration setUp(Session session) throws SQLException {
        session.connection().setTimeout(OPEN_TIMEOUT);
        tables.setUp(session);
        guard.verify(session);
        session.connection().setTimeout(context.requestTimeout());
        return guard.marker().pauseLeft();
    }

    @Override
    public CompletableFuture<Answer> claim(Claim claim, boolean queue) {
        return submit(Operation.claim(key(claim.name()), claim, queue));
    }

    @Override
    public List<CompletableFuture<Answer>> renew(List<Claim> claims) {
        List<CompletableFuture<Answer>> answers = claims.stream()
                .map(claim -> addUrgent(Operation.renew(key(claim.name()), claim)))
                .toList();
        worker.wake();
        return answers;
    }

    @Override
    public CompletableFuture<Void> release(Claim claim) {
        CompletableFuture<Boolean> wasThere = addUrgent(Operation.release(key(claim.name()), claim.id()));
        worker.wake();
        return wasThere.thenAccept(ignored -> {});
    }

    @Override
    public CompletableFuture<Boolean> revoke(String name, String claimId) {
        Operation<Boolean> revoke = Operation.revoke(key(name), claimId);
        return context.lookOnly()
                ? worker.submit(tables::areNotSetUp)
                        .thenCompose(empty -> empty ? CompletableFuture.completedFuture(false) : submit(revoke))
                : submit(revoke);
    }

    private Key key(String name) {
        return Key.of(context.namespace(), name);
    }

    private <T> CompletableFuture<T> submit(Operation<T> operation) {
        worker.add(queues, operation, operation.claimId, operation.result, 1);
        worker.wake();
        return operation.result;
    }

    private <T> CompletableFuture<T> addUrgent(Operation<T> operation) {
        worker.addUrgent(queues, operation, operation.claimId, operation.result);
        return operation.result;
    }

    @Override
    public CompletableFuture<List<StoredClaim>> inspect(String name) {
        return worker.submit(
                session -> tables.areNotSetUp(session) ? List.of() : ClaimListing.claimsOf(session, key(name)));
    }

    @Override
    public CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        return worker.submit(session -> tables.areNotSetUp(session)
                ? new Page<>(List.of(), null)
                : ClaimListing.page(session, Key.range(context.namespace(), prefix, cursor)));
    }

    @Override
    public CompletableFuture<Instant> time() {
        return worker.submit(session -> QueuedClaim.instant(session.now()));
    }

    @Override
    public CompletableFuture<StoreStatus> status() {
        return worker.submit(session -> new StoreStatus(tables.location(session), pauseLeft(session)));
    }

    /** A client that only looks must get a status even from tables that it cannot read, so that it can diagnose them. */
    private Duration pauseLeft(Session session) throws SQLException {
        if (!context.lookOnly()) {
            return guard.readMarker(session).pauseLeft();
        }
        List<Marker> found = new ArrayList<>();
        if (!session.accepts(Marker.select(session.syntax(), found))) {
            session.retire();
        }
        return found.isEmpty() ? Duration.ZERO : found.get(0).pauseLeft();
    }

    @Override
    public CompletableFuture<List<Finding>> diagnose() {
        return worker.submit(session -> Diagnosis.of(session, tables));
    }

    @Override
    public Optional<Cells> cells() {
        return Optional.of(cells);
    }

    @Override
    public void close() {
        worker.close();
        notifications.close();
    }
}
