package dev.baton.jdbc;

import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoredClaim;
import dev.baton.support.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store on SQL. Each call becomes a request to the {@link Worker}. */
final class JdbcStore implements Store {
    private static final Logger log = LoggerFactory.getLogger(JdbcStore.class);
    /** Loading a driver and creating tables take far longer than a request. */
    private static final Duration OPEN_TIMEOUT = Duration.ofSeconds(30);

    private final StoreContext context;
    private final Schema schema;
    private final Notifications notifications;
    private final Queues queues;
    private final Worker worker;
    private final JdbcCells cells;
    private final List<Worker.Duty> duties;

    private JdbcStore(Connector.Source source, Failures failures, StoreContext context) {
        this.context = context;
        schema = new Schema(context);
        Pace pace = new Pace();
        notifications = new Notifications(new Connector(source, failures, context), failures, pace, context);
        Database database = new Database(new Connector(source, failures, context), failures);
        Inbox inbox = new Inbox(database, notifications, pace, context);
        queues = new Queues(database, schema, inbox, context);
        CellWatches watches = new CellWatches(database);
        worker = new Worker(database, context.requestTimeout());
        cells = new JdbcCells(worker, database, schema, watches, context.namespace());
        duties = context.lookOnly()
                ? List.of(watches)
                : List.of(inbox, watches, new Sweeper(database, queues, context.lease()));
    }

    static Store open(Connector.Source source, Failures failures, StoreContext context) {
        JdbcStore store = new JdbcStore(source, failures, context);
        try {
            store.start();
            return store;
        } catch (ExecutionException e) {
            store.close();
            throw failures.explain(e.getCause() == null ? e : e.getCause());
        } catch (InterruptedException e) {
            store.close();
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("Interrupted while connecting to the database", e);
        }
    }

    private void start() throws ExecutionException, InterruptedException {
        worker.start();
        Duration pause = worker.submit(OPEN_TIMEOUT, session -> {
                    if (context.lookOnly()) {
                        return Duration.ZERO;
                    }
                    session.awaitRepliesFor(OPEN_TIMEOUT.toMillis());
                    Marker marker = schema.setUp(session);
                    session.awaitRepliesFor(context.requestTimeout().toMillis());
                    return Durations.cap(Duration.of(marker.pausedUntil() - marker.now(), ChronoUnit.MICROS));
                })
                .get();
        worker.assign(duties);
        if (!pause.isZero()) {
            log.warn("Waiting {}: {}", Durations.format(pause), Marker.PAUSE_REASON);
            Thread.sleep(pause.toMillis() + 2);
        }
    }

    @Override
    public CompletableFuture<Answer> claim(Claim claim, boolean queue) {
        return submit(operation(claim.name(), claim.id(), claims -> claims.claim(claim, queue)));
    }

    @Override
    public List<CompletableFuture<Answer>> renew(List<Claim> claims) {
        List<Operation<Answer>> operations = claims.stream()
                .map(claim -> operation(claim.name(), claim.id(), queue -> queue.renew(claim)))
                .toList();
        operations.forEach(operation -> worker.enqueue(queues, operation, operation.result, 1));
        worker.wake();
        return operations.stream().map(operation -> operation.result).toList();
    }

    @Override
    public CompletableFuture<Void> release(Claim claim) {
        return submit(Operation.release(Key.of(context.namespace(), claim.name()), claim.id()))
                .thenAccept(wasThere -> {});
    }

    @Override
    public CompletableFuture<Boolean> revoke(String name, String claimId) {
        Operation<Boolean> revoke = operation(name, claimId, queue -> queue.revoke(claimId));
        return context.lookOnly()
                ? worker.submit(schema::looksEmpty)
                        .thenCompose(empty -> empty ? CompletableFuture.completedFuture(false) : submit(revoke))
                : submit(revoke);
    }

    private <T> Operation<T> operation(String name, String claimId, Operation.Step<T> step) {
        return new Operation<>(Key.of(context.namespace(), name), claimId, step);
    }

    private <T> CompletableFuture<T> submit(Operation<T> operation) {
        worker.enqueue(queues, operation, operation.result, 1);
        worker.wake();
        return operation.result;
    }

    @Override
    public CompletableFuture<List<StoredClaim>> inspect(String name) {
        return worker.submit(session ->
                schema.looksEmpty(session) ? List.of() : Listing.claimsOf(session, Key.of(context.namespace(), name)));
    }

    @Override
    public CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        return worker.submit(session -> schema.looksEmpty(session)
                ? new Page<>(List.of(), null)
                : Listing.page(session, context.namespace(), prefix, cursor));
    }

    @Override
    public CompletableFuture<Instant> time() {
        return worker.submit(session -> ClaimRow.instant(session.now()));
    }

    @Override
    public CompletableFuture<List<Finding>> diagnose() {
        return worker.submit(Diagnosis::of);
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
