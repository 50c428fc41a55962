package dev.baton.zookeeper.internal.queue;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Failures;
import dev.baton.zookeeper.internal.client.Futures;
import dev.baton.zookeeper.internal.format.ClaimData;
import dev.baton.zookeeper.internal.format.Znode;
import dev.baton.zookeeper.internal.queue.OwnClaim.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;

/** Renews any number of claims with one write. Reads after it show whether each claim still exists and is not revoked. */
record Renewals(Client client, Claims claims) {
    private static final Answer GONE = new Answer.Gone();

    List<CompletableFuture<Answer>> renew(List<Claim> batch) {
        Set<String> live = new HashSet<>();
        Set<String> toRead = new HashSet<>();
        for (Claim claim : batch) {
            OwnClaim own = claims.get(claim.id());
            if (own != null && isLive(own)) {
                live.add(claim.id());
                toRead.add(own.path());
                toRead.add(own.directory.path);
            }
        }
        CompletableFuture<OwnLease.Extension> extension =
                live.isEmpty() ? new CompletableFuture<>() : claims.lease().write(List.of());
        CompletableFuture<Map<String, Znode>> nodes = client.znodes().readAll(List.copyOf(toRead));
        List<CompletableFuture<Answer>> answers = new ArrayList<>(batch.size());
        for (Claim claim : batch) {
            OwnClaim own = claims.get(claim.id());

            if (own != null && own.state == State.NEW) {
                answers.add(Futures.after(own.creation, failure -> renewOne(claim)));
            } else if (own == null || !live.contains(claim.id())) {
                answers.add(completedFuture(GONE));
            } else {
                // Replies come in order, so the extension has ended when the reads have.
                answers.add(nodes.thenCompose(found -> isLive(own)
                        ? extension.thenCompose(extended -> renewed(own, claim, extended, found))
                        : completedFuture(GONE)));
            }
        }
        return answers;
    }

    private static boolean isLive(OwnClaim own) {
        return own.isQueued() && !own.hasLostLease() && !own.hasExpired(System.nanoTime());
    }

    private CompletableFuture<Answer> renewOne(Claim claim) {
        return renew(List.of(claim)).get(0);
    }

    private CompletableFuture<Answer> renewed(
            OwnClaim own, Claim claim, OwnLease.Extension extension, Map<String, Znode> nodes) {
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
            return answer(own, claim, wanted, extension);
        }
        // The version keeps this from overwriting a revocation.
        Op update = Op.setData(own.path(), wanted.bytes(), found.stat().getVersion());
        return Failures.succeeds(client.znodes().write(List.of(update)), Code.BADVERSION, Code.NONODE)
                .thenCompose(written -> written ? answer(own, claim, wanted, extension) : renewOne(claim));
    }

    private CompletableFuture<Answer> answer(
            OwnClaim own, Claim claim, ClaimData stored, OwnLease.Extension extension) {
        Waiters waiters = own.directory.waiters;
        boolean lighter = stored.weight() < own.claim.weight();
        own.claim = new Claim(claim.name(), claim.id(), stored.weight(), claim.capacity(), claim.label());
        if (lighter) {
            waiters.view.reweigh(own);
            waiters.advance();
        }
        return waiters.ask(own, extension.trust()).thenCompose(answer -> claims.withdrawIfRefused(own, answer));
    }
}
