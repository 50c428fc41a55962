package dev.baton.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.inspect.Finding;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreListener;
import dev.baton.spi.StoredClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The store on one primary for each bucket: a single server, a Sentinel group or a cluster. */
final class RedisStore implements Store {
    private static final long UPKEEP = MILLISECONDS.toNanos(100);
    private static final Operation.Decoder<Boolean> YES_OR_NO = (answer, origin, calledAt) -> answer.equals(1L);

    private final Session session;
    private final Topology topology;
    private final Layout layout;
    private final Answers answers;
    private final Batcher batcher;
    private final Sweeper sweeper;
    private final Watches watches;
    private final Confirmations confirmations;
    private final RedisCells cells;
    private final Diagnosis diagnosis;

    RedisStore(Session session, Topology.Factory topologies) {
        Events events = new Events();
        this.session = session;
        this.topology = topologies.create(session, events);
        this.layout = topology.layout();
        this.answers = new Answers(session);
        this.batcher = new Batcher(session, topology, events);
        this.sweeper = new Sweeper(session, batcher, layout);
        this.diagnosis = new Diagnosis(session, topology, batcher);
        this.watches = new Watches(session, topology);
        this.confirmations = new Confirmations(session, topology);
        this.cells = new RedisCells(topology, batcher, watches, confirmations);
    }

    static RedisStore open(Session session, Topology.Factory topologies) {
        RedisStore store = new RedisStore(session, topologies);
        store.start();
        // One shard that is down must not keep a client from the others.
        new Opening(session, store::prepare, 1, store.layout.size()).await();
        return store;
    }

    void start() {
        session.every(UPKEEP, this::upkeep);
        session.onClose(() -> {
            List.copyOf(topology.links()).forEach(link -> link.drop(Errors.closed()));
            batcher.pump();
            confirmations.review();
        });
    }

    /** Sets up every bucket, and returns for each how long it still pauses. A client that only looks just connects. */
    List<CompletableFuture<Duration>> prepare() {
        return session.context.lookOnly() ? List.of(diagnose().thenApply(any -> Duration.ZERO)) : sweeper.visitAll();
    }

    private void upkeep() {
        long now = System.nanoTime();
        List.copyOf(topology.links()).forEach(link -> link.dropIfSilent(now));
        batcher.expire(now);
        watches.maintain();
        confirmations.review();
        if (!session.context.lookOnly()) {
            sweeper.visitDue(now);
        }
    }

    @Override
    public CompletableFuture<Answer> claim(Claim claim, boolean queue) {
        return ask(queue ? "queue" : "try", claim);
    }

    @Override
    public List<CompletableFuture<Answer>> renew(List<Claim> claims) {
        return claims.stream().map(this::renew).toList();
    }

    CompletableFuture<Answer> renew(Claim claim) {
        return ask("renew", claim);
    }

    /** If a holder in doubt is in the way, this gets the evidence that lets it expire, and asks again. */
    private CompletableFuture<Answer> ask(String verb, Claim claim) {
        int bucket = layout.bucketOf(claim.name());
        Operation.Decoder<CompletableFuture<Answer>> decoder = (answer, origin, calledAt) -> Answers.isInDoubt(answer)
                ? confirmations.of(bucket, origin).thenCompose(confirmed -> ask(verb, claim))
                : CompletableFuture.completedFuture(answers.decode(answer, origin, calledAt));
        return batcher.submit(new Operation<>(
                        bucket,
                        decoder,
                        verb,
                        Script.NAME + claim.name(),
                        Script.CLAIM + claim.id(),
                        Integer.toString(claim.weight()),
                        Integer.toString(claim.capacity()),
                        claim.label()))
                .thenCompose(answer -> answer);
    }

    @Override
    public CompletableFuture<Void> release(Claim claim) {
        return remove(claim).thenAccept(wanted -> {});
    }

    /** Releases a claim, and tells whether another was turned away from its name. */
    CompletableFuture<Boolean> remove(Claim claim) {
        return submit("release", claim.name(), claim.id(), "", YES_OR_NO);
    }

    @Override
    public CompletableFuture<Boolean> revoke(String name, String claimId) {
        return submit("revoke", name, claimId, "", YES_OR_NO);
    }

    /** Changes the number of a granted claim, if it is there, and keeps all later numbers above that. */
    CompletableFuture<Boolean> adopt(Claim claim, long grant) {
        return submit("adopt", claim.name(), claim.id(), Long.toString(grant), YES_OR_NO);
    }

    @Override
    public CompletableFuture<List<StoredClaim>> inspect(String name) {
        return submit(
                "inspect", name, "", "", (answer, origin, at) -> Row.of(answer).map(Row::asClaim));
    }

    private <T> CompletableFuture<T> submit(
            String verb, String name, String claimId, String argument, Operation.Decoder<T> decoder) {
        return batcher.submit(new Operation<>(
                layout.bucketOf(name), decoder, verb, Script.NAME + name, Script.CLAIM + claimId, argument));
    }

    @Override
    public CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        return Listing.across(
                layout.size(), cursor, Listing.scan(batcher, "names", Script.NAME + prefix, Row::asClaim));
    }

    @Override
    public CompletableFuture<Instant> time() {
        return diagnosis.time();
    }

    @Override
    public CompletableFuture<List<Finding>> diagnose() {
        return diagnosis.run();
    }

    @Override
    public Optional<Cells> cells() {
        return Optional.of(cells);
    }

    /** Tells whether a server has not been reached since it failed, or has been silent for this long. Call it on the I/O thread. */
    boolean lags(long now, long nanos) {
        return topology.links().stream().anyMatch(link -> link.hasFailed() || link.silentFor(now) >= nanos);
    }

    @Override
    public void close() {
        session.close();
    }

    private final class Events implements Topology.Listener, Batcher.Listener {
        @Override
        public void message(String channel, String message) {
            if (!watches.changed(channel)) {
                news(message);
            }
        }

        /** The message is the term, then pairs of a claim's field and its grant number, or 0 for "ask again". */
        @Override
        public void news(String message) {
            StoreListener listener = session.context.listener();
            String[] words = message.split(" ", -1);
            for (int i = 1; i + 1 < words.length; i += 2) {
                String claimId = words[i].substring(Script.CLAIM.length());
                long grant = Long.parseLong(words[i + 1]);
                if (grant > 0) {
                    listener.granted(claimId, grant, words[0], Answer.UNKNOWN);
                } else {
                    listener.wake(claimId);
                }
            }
        }

        @Override
        public void disrupted(Link link) {
            topology.hurry(Topology.SEARCH_SPACING);
            moved();
        }

        @Override
        public void moved() {
            sweeper.hurry();
            session.context.listener().wakeAll();
        }

        @Override
        public void newTerm() {
            sweeper.hurry();
        }

        @Override
        public void updated() {
            batcher.pump();
            confirmations.review();
        }
    }
}
