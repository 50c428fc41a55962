package dev.baton.zookeeper.internal.queue;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Failures;
import dev.baton.zookeeper.internal.client.Futures;
import dev.baton.zookeeper.internal.format.ClaimData;
import dev.baton.zookeeper.internal.format.Znode;
import dev.baton.zookeeper.internal.queue.OwnClaim.State;
import dev.baton.zookeeper.internal.queue.OwnLease.Extension;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.jspecify.annotations.Nullable;

/**
 * Renews any number of claims with one write. Reads after it show whether each claim still exists and is not revoked.
 *
 * <p>A claim that waits behind others of this client needs no request if the lease has just been extended. So the load on
 * the server does not grow with the number of a client's waiters.
 */
record Renewals(Client client, Claims claims) {
    private static final Answer GONE = new Answer.Gone();

    List<CompletableFuture<Answer>> renew(List<Claim> batch) {
        Map<String, CompletableFuture<Answer>> answers = new HashMap<>();
        Map<Claim, OwnClaim> toRead = new LinkedHashMap<>();
        Set<String> paths = new HashSet<>();
        for (Claim claim : batch) {
            OwnClaim own = claims.get(claim.id());
            CompletableFuture<Answer> answer = own == null ? completedFuture(GONE) : withoutRequest(own, claim);
            if (answer != null) {
                answers.put(claim.id(), answer);
            } else {
                toRead.put(claim, requireNonNull(own));
                paths.addAll(List.of(own.path(), own.directory.path));
            }
        }
        if (!toRead.isEmpty()) {
            CompletableFuture<Extension> extension = claims.lease().write(List.of());
            CompletableFuture<Map<String, Znode>> nodes = client.znodes().readAll(List.copyOf(paths));
            // Replies come in order, so the extension has ended when the reads have.
            toRead.forEach((claim, own) -> answers.put(
                    claim.id(),
                    nodes.thenCompose(found -> isLive(own)
                            ? extension.thenCompose(extended -> renewed(own, claim, extended, found))
                            : completedFuture(GONE))));
        }
        return batch.stream()
                .map(claim -> requireNonNull(answers.get(claim.id())))
                .toList();
    }

    /** Returns null if the server must be asked now. */
    private @Nullable CompletableFuture<Answer> withoutRequest(OwnClaim own, Claim claim) {
        if (own.state == State.NEW) {
            return Futures.after(own.creation, failure -> renewOne(claim));
        }
        if (!isLive(own)) {
            return completedFuture(GONE);
        }
        Extension recent = requireNonNull(own.lease).recentExtension();
        if (recent == null || !claim.equals(own.claim) || !own.directory.waiters.isBehindOwnWaiters(own)) {
            return null;
        }
        own.deadline = recent.sent() + client.leaseNanos();
        Duration trustLeft = recent.trust().minusNanos(System.nanoTime() - recent.sent());
        return answer(own, claim, own.claim.weight(), trustLeft.isNegative() ? Duration.ZERO : trustLeft);
    }

    private static boolean isLive(OwnClaim own) {
        return own.isQueued() && !own.hasLostLease() && !own.hasExpired(System.nanoTime());
    }

    private CompletableFuture<Answer> renewOne(Claim claim) {
        return renew(List.of(claim)).get(0);
    }

    private CompletableFuture<Answer> renewed(
            OwnClaim own, Claim claim, Extension extension, Map<String, Znode> nodes) {
        Znode found = nodes.get(own.path());
        Znode directory = nodes.get(own.directory.path);
        if (found == null || directory == null) {
            claims.end(own);
            return completedFuture(GONE);
        }
        own.directory.waiters.view.length = directory.stat().getNumChildren();
        ClaimData stored = ClaimData.of(found);
        if (stored.revoked()) {
            return completedFuture(new Answer.Revoked());
        }
        own.deadline = extension.sent() + client.leaseNanos();
        ClaimData wanted =
                new ClaimData(Math.min(stored.weight(), claim.weight()), false, own.grantedAt, claim.label());
        if (wanted.equals(stored)) {
            return answer(own, claim, wanted.weight(), extension.trust());
        }
        // The version keeps this from overwriting a revocation.
        Op update = Op.setData(own.path(), wanted.bytes(), found.stat().getVersion());
        return Failures.succeeds(client.znodes().write(List.of(update)), Code.BADVERSION, Code.NONODE)
                .thenCompose(
                        written -> written ? answer(own, claim, wanted.weight(), extension.trust()) : renewOne(claim));
    }

    private CompletableFuture<Answer> answer(OwnClaim own, Claim claim, int weight, Duration trust) {
        Waiters waiters = own.directory.waiters;
        boolean lighter = weight < own.claim.weight();
        own.claim = new Claim(claim.name(), claim.id(), weight, claim.capacity(), claim.label());
        if (lighter) {
            waiters.view.reweigh(own);
            waiters.advance();
        }
        return waiters.ask(own, trust).thenCompose(answer -> claims.withdrawIfRefused(own, answer));
    }
}
