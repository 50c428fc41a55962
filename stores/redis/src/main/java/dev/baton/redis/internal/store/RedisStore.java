package dev.baton.redis.internal.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.inspect.Finding;
import dev.baton.redis.internal.connection.Errors;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.connection.Reply;
import dev.baton.redis.internal.script.BatchSender;
import dev.baton.redis.internal.script.Script;
import dev.baton.redis.internal.topology.KeyLayout;
import dev.baton.redis.internal.topology.Topology;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.StoreStatus;
import dev.baton.spi.StoredClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The store on one primary for each bucket: a single server, a Sentinel group or a cluster. */
public final class RedisStore implements RestartableStore {
    private static final long MAINTENANCE_PERIOD = MILLISECONDS.toNanos(100);

    private final RedisRuntime runtime;
    private final Topology.Factory topologies;
    private final Topology topology;
    private final KeyLayout layout;
    private final Answers answers;
    private final BatchSender sender;
    private final Sweeper sweeper;
    private final CellWatches watches;
    private final PrimaryConfirmations confirmations;
    private final RedisCells cells;
    private final Diagnosis diagnosis;

    public RedisStore(RedisRuntime runtime, Topology.Factory topologies) {
        Events events = new Events();
        this.runtime = runtime;
        this.topologies = topologies;
        this.topology = topologies.create(runtime, events);
        this.layout = topology.layout();
        this.answers = new Answers(runtime);
        this.sender = new BatchSender(runtime, topology, events);
        this.sweeper = new Sweeper(runtime, sender, topology);
        this.diagnosis = new Diagnosis(runtime, topology, sender);
        this.watches = new CellWatches(runtime, topology);
        this.confirmations = new PrimaryConfirmations(runtime, topology);
        this.cells = new RedisCells(layout, sender, watches, confirmations);
        runtime.repeat(MAINTENANCE_PERIOD, this::maintain);
        runtime.onClose(() -> {
            topology.endpoints().forEach(endpoint -> endpoint.drop(Errors.closed()));
            events.routesChecked();
        });
    }

    @Override
    public void awaitStartup() {
        // One shard that is down must not keep a client from using the others.
        new StartupBarrier(runtime, this::prepare, 1, layout.size()).await();
    }

    @Override
    public RedisStore restartOn(RedisRuntime other) {
        return new RedisStore(other, topologies);
    }

    /** Sets up every bucket, and returns what is left of the pause of each. A client that only looks just connects. */
    public List<CompletableFuture<Duration>> prepare() {
        return runtime.context.lookOnly() ? List.of(diagnose().thenApply(any -> Duration.ZERO)) : sweeper.prepare();
    }

    private void maintain() {
        long now = System.nanoTime();
        topology.endpoints().forEach(endpoint -> endpoint.dropIfSilent(now));
        sender.expire(now);
        watches.resubscribe();
        confirmations.review();
        if (!runtime.context.lookOnly()) {
            sweeper.sweepDue(now);
        }
    }

    @Override
    public CompletableFuture<Answer> claim(Claim claim, boolean queue) {
        return ask(queue ? "claims.queue" : "claims.try", claim);
    }

    @Override
    public List<CompletableFuture<Answer>> renew(List<Claim> claims) {
        return claims.stream().map(this::renew).toList();
    }

    public CompletableFuture<Answer> renew(Claim claim) {
        return ask("claims.renew", claim);
    }

    /** A holder that is past its deadline expires only after the primary has been confirmed, so this may ask twice. */
    private CompletableFuture<Answer> ask(String function, Claim claim) {
        int bucket = layout.bucketOf(claim.name());
        String weight = Integer.toString(claim.weight());
        String capacity = Integer.toString(claim.capacity());
        return sender.submit(
                        bucket,
                        function,
                        Script.NAME + claim.name(),
                        Script.CLAIM + claim.id(),
                        weight,
                        capacity,
                        claim.label())
                .thenCompose(result -> Answers.needsConfirmation(result)
                        ? confirmations.confirm(bucket, result).thenCompose(confirmed -> ask(function, claim))
                        : completedFuture(answers.decode(result)));
    }

    @Override
    public CompletableFuture<Void> release(Claim claim) {
        return remove(claim).thenAccept(othersRefused -> {});
    }

    /** Releases a claim, and tells whether another claim was refused its name. */
    public CompletableFuture<Boolean> remove(Claim claim) {
        return askYesOrNo("claims.release", claim.name(), claim.id(), "");
    }

    @Override
    public CompletableFuture<Boolean> revoke(String name, String claimId) {
        return askYesOrNo("claims.revoke", name, claimId, "");
    }

    /** Changes the number of a granted claim if it is there, and keeps all later numbers above the new one. */
    public CompletableFuture<Boolean> renumber(Claim claim, long grant) {
        return askYesOrNo("claims.renumber", claim.name(), claim.id(), Long.toString(grant));
    }

    private CompletableFuture<Boolean> askYesOrNo(String function, String name, String claimId, String argument) {
        return sender.submit(layout.bucketOf(name), function, Script.NAME + name, Script.CLAIM + claimId, argument)
                .thenApply(result -> ((Number) result.value()).intValue() == 1);
    }

    @Override
    public CompletableFuture<List<StoredClaim>> inspect(String name) {
        return sender.submit(layout.bucketOf(name), "inspect.name", Script.NAME + name)
                .thenApply(result -> result.array().map(Reply::asClaim));
    }

    @Override
    public CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        return Listings.across(
                layout.size(), cursor, Listings.scan(sender, "inspect.names", Script.NAME + prefix, Reply::asClaim));
    }

    @Override
    public CompletableFuture<Instant> time() {
        return diagnosis.time();
    }

    @Override
    public CompletableFuture<StoreStatus> status() {
        return diagnosis.status();
    }

    @Override
    public CompletableFuture<List<Finding>> diagnose() {
        return diagnosis.run();
    }

    @Override
    public Optional<Cells> cells() {
        return Optional.of(cells);
    }

    /** Tells whether a server has failed, or has been silent for this long. Call this method on the I/O thread. */
    public boolean isSlow(long now, long nanos) {
        return topology.endpoints().stream().anyMatch(server -> server.hasFailed() || server.silentFor(now) >= nanos);
    }

    @Override
    public void close() {
        runtime.close();
    }

    private final class Events implements Topology.Listener, BatchSender.Listener {
        @Override
        public void message(String channel, String message) {
            if (!watches.notifyWatchers(channel)) {
                notification(message);
            }
        }

        @Override
        public void notification(String message) {
            answers.deliver(message);
        }

        @Override
        public void disconnected() {
            topology.refresh(Topology.SEARCH_SPACING);
            primaryChanged();
        }

        @Override
        public void primaryChanged() {
            sweeper.sweepSoon();
            runtime.context.listener().wakeAll();
        }

        @Override
        public void termChanged() {
            sweeper.sweepSoon();
        }

        @Override
        public void routesChecked() {
            sender.sendWaiting();
            confirmations.review();
        }
    }
}
