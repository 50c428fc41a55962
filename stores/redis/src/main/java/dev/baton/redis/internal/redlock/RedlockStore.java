package dev.baton.redis.internal.redlock;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.redis.internal.connection.Endpoint;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.connection.ServerInfo;
import dev.baton.redis.internal.store.RedisStore;
import dev.baton.redis.internal.store.RestartableStore;
import dev.baton.redis.internal.store.StartupBarrier;
import dev.baton.redis.internal.topology.SingleServer;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.StoreStatus;
import dev.baton.spi.StoredClaim;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Redlock: a claim is granted when a majority of independent servers, each with its own guard, have granted it under one
 * number. Their queues would disagree, so a claim that is not granted is withdrawn everywhere.
 */
public final class RedlockStore implements RestartableStore {
    private static final int LEAST_BACK_OFF_MILLIS = 2;
    private static final int MOST_BACK_OFF_MILLIS = 50;

    private final RedisRuntime runtime;
    private final List<RedisURI> servers;
    private final Quorum quorum;
    private final OperationOrder order;
    private final RedlockInspection inspection;
    /** By name, the end of the back-off after this client has released the name. */
    private final Map<String, CompletableFuture<Void>> backOffs = new HashMap<>();

    /** The ids of the claims that a majority granted, until they are released. */
    private final Set<String> granted;

    public RedlockStore(RedisRuntime runtime, List<RedisURI> servers) {
        this(runtime, servers, ConcurrentHashMap.newKeySet());
    }

    private RedlockStore(RedisRuntime runtime, List<RedisURI> servers, Set<String> granted) {
        Consumer<ServerInfo> distinct = distinctServers();
        String note = "Redlock on " + servers.size() + " servers";
        Function<RedisURI, RedisStore> node = uri ->
                new RedisStore(runtime, (same, listener) -> new SingleServer(same, listener, uri, note, distinct));
        this.runtime = runtime;
        this.servers = servers;
        this.granted = granted;
        this.quorum = new Quorum(runtime, servers.stream().map(node).toList());
        this.order = new OperationOrder(runtime);
        this.inspection = new RedlockInspection(quorum);
    }

    @Override
    public void awaitStartup() {
        Supplier<List<CompletableFuture<Duration>>> prepare = () ->
                quorum.nodes.stream().flatMap(node -> node.prepare().stream()).toList();
        new StartupBarrier(runtime, prepare, quorum.majority, quorum.majority).await();
    }

    @Override
    public RedlockStore restartOn(RedisRuntime other) {
        return new RedlockStore(other, servers, granted);
    }

    /** One server under two addresses would have two votes. */
    private static Consumer<ServerInfo> distinctServers() {
        Map<String, String> runIds = new HashMap<>();
        return info -> {
            runIds.remove(info.server());
            runIds.forEach((other, runId) -> {
                if (!runId.isEmpty() && runId.equals(info.get("run_id"))) {
                    throw new StoreSetupException(info.server() + " and " + other
                            + " are the same server, listed twice. Redlock needs independent servers");
                }
            });
            runIds.put(info.server(), info.get("run_id"));
        };
    }

    @Override
    public CompletableFuture<Answer> claim(Claim claim, boolean queue) {
        return order.runClaim(claim, () -> {
            CompletableFuture<Void> backOff = queue ? backOffs.get(claim.name()) : null;
            return backOff == null ? askForGrant(claim) : backOff.thenCompose(over -> askForGrant(claim));
        });
    }

    private CompletableFuture<Answer> askForGrant(Claim claim) {
        // After a split vote, trying again is quicker than waiting for a slow server to decide it.
        return quorum.<Answer>ask(
                        node -> node.claim(claim, false),
                        this::isDecided,
                        votes -> !votes.only(Answer.Busy.class).isEmpty())
                .thenCompose(votes -> {
                    List<Answer.Granted> grants = votes.only(Answer.Granted.class);
                    return grants.size() >= quorum.majority
                            ? agreeOnNumber(claim, grants)
                            : completedFuture(refusal(votes));
                })
                .whenComplete((answer, error) -> {
                    if (answer instanceof Answer.Granted) {
                        granted.add(claim.id());
                    } else {
                        withdraw(claim); // Each server gets this after the claim, so a late grant is undone too.
                    }
                });
    }

    private boolean isDecided(Quorum.Votes<Answer> votes) {
        return votes.only(Answer.Granted.class).size() >= quorum.majority
                || (votes.hasMajority()
                        && votes.blockMajority(votes.only(Answer.Busy.class).size()));
    }

    /** The next majority shares a server with the one that records this number, and so will choose a greater one. */
    private CompletableFuture<Answer> agreeOnNumber(Claim claim, List<Answer.Granted> grants) {
        Answer.Granted greatest = Collections.max(grants, comparing(Answer.Granted::grant));
        return quorum.<Boolean>askPatiently(node -> node.renumber(claim, greatest.grant()), this::hasMajorityOfYes)
                .thenApply(votes -> {
                    if (!hasMajorityOfYes(votes)) {
                        throw votes.noMajority();
                    }
                    return withUnknownWaiters(greatest);
                });
    }

    /** Clients that want the name do not queue on Redlock, so the servers cannot count them. */
    private static Answer withUnknownWaiters(Answer.Granted answer) {
        return new Answer.Granted(answer.grant(), answer.trust(), Answer.UNKNOWN);
    }

    private boolean hasMajorityOfYes(Quorum.Votes<Boolean> votes) {
        return votes.answers().filter(yes -> yes).count() >= quorum.majority;
    }

    private Answer refusal(Quorum.Votes<Answer> votes) {
        votes.requireMajority();
        List<Answer.Mismatch> mismatches = votes.only(Answer.Mismatch.class);
        List<Answer.Busy> busy = votes.only(Answer.Busy.class);
        List<Answer.Paused> paused = votes.only(Answer.Paused.class);
        if (!mismatches.isEmpty()) {
            return mismatches.get(0);
        } else if (votes.answers().count() - paused.size() < quorum.majority) {
            Answer.Paused soonest = Collections.min(paused, comparing(Answer.Paused::recheck));
            Duration remaining = quorum.timeUntilMajority(
                    paused.stream().map(Answer.Paused::remaining).toList());
            return new Answer.Paused(soonest.recheck(), remaining, soonest.reason());
        }
        return new Answer.Busy(randomBackOff(), busy.get(0).holder());
    }

    private static Duration randomBackOff() {
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(LEAST_BACK_OFF_MILLIS, MOST_BACK_OFF_MILLIS));
    }

    @Override
    public List<CompletableFuture<Answer>> renew(List<Claim> claims) {
        return claims.stream()
                .map(claim -> order.run(claim, () -> renew(claim)))
                .toList();
    }

    private CompletableFuture<Answer> renew(Claim claim) {
        if (!granted.contains(claim.id())) {
            // Its withdrawal may have missed a server, or may yet reach one.
            return withdraw(claim).thenApply(refused -> new Answer.Gone());
        }
        return quorum.<Answer>askPatiently(
                        node -> node.renew(claim), votes -> renewalAnswer(votes).isPresent())
                .thenApply(votes -> renewalAnswer(votes).orElseThrow(votes::noMajority));
    }

    private Optional<Answer> renewalAnswer(Quorum.Votes<Answer> votes) {
        List<Answer.Granted> grants = votes.only(Answer.Granted.class);
        long most = 0;
        for (Answer.Granted one : grants) {
            long same = grants.stream()
                    .filter(other -> other.grant() == one.grant())
                    .count();
            if (same >= quorum.majority) {
                return Optional.of(withUnknownWaiters(one));
            }
            most = Math.max(most, same);
        }
        if (!votes.blockMajority(votes.answers().count() - most)) {
            return Optional.empty();
        }
        return Optional.of(votes.only(Answer.Revoked.class).isEmpty() ? new Answer.Gone() : new Answer.Revoked());
    }

    @Override
    public CompletableFuture<Void> release(Claim claim) {
        return order.run(claim, () -> backOffAfter(claim.name(), withdraw(claim)))
                .thenAccept(refused -> {});
    }

    /** Removes the claim from all servers, and tells whether another claim was refused its name. */
    private CompletableFuture<Boolean> withdraw(Claim claim) {
        granted.remove(claim.id());
        return quorum.ask(node -> node.remove(claim), Quorum.Votes::hasMajority)
                .thenApply(votes -> votes.requireMajority().answers().anyMatch(refused -> refused));
    }

    /** A client that claimed again at once would always beat the other clients. If any are asking, it backs off as they do. */
    private CompletableFuture<Boolean> backOffAfter(String name, CompletableFuture<Boolean> released) {
        CompletableFuture<Void> backOff = new CompletableFuture<>();
        backOffs.put(name, backOff);
        Runnable end = () -> {
            backOffs.remove(name, backOff);
            backOff.complete(null);
        };
        return released.whenComplete((refused, error) -> {
            if (error == null && refused && !runtime.isClosed()) {
                runtime.schedule(randomBackOff().toNanos(), end);
            } else {
                end.run();
            }
        });
    }

    /** Once a majority has been told, every majority that a renewal needs includes a server that refuses. */
    @Override
    public CompletableFuture<Boolean> revoke(String name, String claimId) {
        return quorum.<Boolean>ask(node -> node.revoke(name, claimId), this::hasMajorityOfYes)
                .thenApply(votes -> votes.requireMajority().answers().anyMatch(found -> found));
    }

    @Override
    public CompletableFuture<List<StoredClaim>> inspect(String name) {
        return inspection.inspect(name);
    }

    @Override
    public CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        return inspection.list(prefix, cursor);
    }

    @Override
    public CompletableFuture<Instant> time() {
        return quorum.ask(RedisStore::time, Quorum.Votes::hasMajority)
                .thenApply(votes ->
                        votes.requireMajority().answers().max(naturalOrder()).orElseThrow());
    }

    @Override
    public CompletableFuture<StoreStatus> status() {
        String location = servers.stream()
                .map(server -> Endpoint.addressOf(server).toString())
                .collect(joining(
                        ", ", "Redlock on ", ", database " + servers.get(0).getDatabase()));
        return quorum.ask(RedisStore::status, votes -> false).thenApply(votes -> {
            List<Duration> pauses = votes.requireMajority()
                    .answers()
                    .map(StoreStatus::pausedFor)
                    .sorted()
                    .toList();
            return new StoreStatus(location, pauses.get(quorum.majority - 1));
        });
    }

    @Override
    public CompletableFuture<List<Finding>> diagnose() {
        return inspection.diagnose();
    }

    @Override
    public Optional<Cells> cells() {
        return Optional.empty();
    }

    @Override
    public void close() {
        runtime.close();
    }
}
