package dev.baton.zookeeper.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.StoredClaim;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Failures;
import dev.baton.zookeeper.internal.client.Futures;
import dev.baton.zookeeper.internal.client.Znodes;
import dev.baton.zookeeper.internal.format.ClaimData;
import dev.baton.zookeeper.internal.format.ClaimName;
import dev.baton.zookeeper.internal.format.QueueData;
import dev.baton.zookeeper.internal.format.Znode;
import dev.baton.zookeeper.internal.queue.OwnLease;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.jspecify.annotations.Nullable;

/** Reads the queues for an operator, and revokes claims. */
record Inspection(Client client) {
    private static final int NAMES_PER_PAGE = 128;

    private record Listed(QueueData queue, ClaimName name, String path) {}

    private record Queued(String path, Znode znode, StoredClaim claim) {}

    CompletableFuture<List<StoredClaim>> inspect(String name) {
        return queue(name).thenApply(queue -> queue.stream().map(Queued::claim).toList());
    }

    CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        BucketPager buckets = new BucketPager(client, client.layout().queues(), NAMES_PER_PAGE);
        return buckets.page(prefix, cursor)
                .thenCompose(page -> queues(page.items()).thenApply(all -> {
                    Stream<StoredClaim> claims = all.stream().map(Queued::claim);
                    return new Page<>(
                            claims.filter(stored -> stored.claim().name().startsWith(prefix))
                                    .toList(),
                            page.next());
                }));
    }

    CompletableFuture<Boolean> revoke(String name, String claimId) {
        return queue(name).thenCompose(queue -> {
            for (Queued queued : queue) {
                StoredClaim stored = queued.claim();
                if (stored.claim().id().equals(claimId) && stored.grant() > 0) {
                    return mark(queued).thenCompose(marked -> marked ? completedFuture(true) : revoke(name, claimId));
                }
            }
            return completedFuture(false);
        });
    }

    /** Marks a claim as revoked. Returns false if it has changed or gone since it was read. */
    private CompletableFuture<Boolean> mark(Queued holder) {
        ClaimData data = ClaimData.of(holder.znode());
        byte[] marked = new ClaimData(data.weight(), true, data.grantedAt(), data.label()).bytes();
        byte[] id = holder.claim().claim().id().getBytes(UTF_8);
        List<Op> ops = List.of(
                Op.setData(holder.path(), marked, holder.znode().stat().getVersion()),
                Op.setData(client.layout().revoked(), id, Znodes.ANY_VERSION));
        return Futures.after(client.znodes().write(ops), failure -> {
            boolean changed = Failures.is(failure, Code.BADVERSION) || Failures.isMissing(failure, holder.path());
            return failure == null || changed ? completedFuture(!changed) : CompletableFuture.failedFuture(failure);
        });
    }

    private CompletableFuture<List<Queued>> queue(String name) {
        return client.catchUp().thenCombine(queues(List.of(client.layout().queue(name))), (current, queue) -> queue);
    }

    /** Returns the live claims in these directories, queue by queue. */
    private CompletableFuture<List<Queued>> queues(List<String> directories) {
        return Futures.each(directories, this::listing).thenCompose(listings -> {
            List<Listed> listed = listings.stream().flatMap(List::stream).toList();
            Stream<String> paths = listed.stream().flatMap(claim -> Stream.of(claim.path(), leasePath(claim)));
            return client.znodes().readAll(paths.distinct().toList()).thenApply(nodes -> liveClaims(listed, nodes));
        });
    }

    private String leasePath(Listed claim) {
        return client.layout().lease(claim.name().lease());
    }

    private CompletableFuture<List<Listed>> listing(String path) {
        return client.znodes()
                .readDirectory(path)
                .thenApply(found -> found.stream()
                        .flatMap(directory -> directory.claims().stream()
                                .map(name -> new Listed(directory.data(), name, path + "/" + name.text())))
                        .filter(claim ->
                                claim.name().capacity() == claim.queue().capacity())
                        .toList());
    }

    private List<Queued> liveClaims(List<Listed> listed, Map<String, Znode> nodes) {
        Comparator<Listed> byName = Comparator.comparing(claim -> claim.queue().name());
        List<Listed> inOrder = listed.stream()
                .filter(claim -> nodes.containsKey(claim.path()) && nodes.containsKey(leasePath(claim)))
                .sorted(byName.thenComparingLong(claim -> claim.name()
                        .position(requireNonNull(nodes.get(claim.path())).stat().getCzxid())))
                .toList();
        Instant now = client.clock().now();
        Map<String, Long> weights = new HashMap<>();
        List<Queued> claims = new ArrayList<>();
        for (Listed claim : inOrder) {
            long leaseLeft = OwnLease.millisLeft(requireNonNull(nodes.get(leasePath(claim))), client.clock());
            if (leaseLeft <= 0) {
                continue;
            }
            Znode znode = requireNonNull(nodes.get(claim.path()));
            QueueData queue = claim.queue();
            ClaimData data = ClaimData.of(znode);
            boolean granted = weights.merge(queue.name(), (long) data.weight(), Long::sum) <= queue.capacity();
            Instant since = Instant.ofEpochMilli(Math.max(znode.stat().getCtime(), data.grantedAt()));
            StoredClaim stored = new StoredClaim(
                    new Claim(queue.name(), claim.name().claimId(), data.weight(), queue.capacity(), data.label()),
                    granted ? znode.stat().getCzxid() : 0,
                    data.revoked(),
                    since,
                    now.isBefore(since) ? since : now,
                    Duration.ofMillis(leaseLeft));
            claims.add(new Queued(claim.path(), znode, stored));
        }
        return claims;
    }
}
