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
import dev.baton.zookeeper.internal.client.Znodes.Directory;
import dev.baton.zookeeper.internal.format.ClaimData;
import dev.baton.zookeeper.internal.format.ClaimName;
import dev.baton.zookeeper.internal.format.QueueData;
import dev.baton.zookeeper.internal.format.Znode;
import dev.baton.zookeeper.internal.queue.OwnLease;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.jspecify.annotations.Nullable;

/** Reads the queues for an operator, and revokes claims. */
record Inspection(Client client) {
    private static final int NAMES_PER_PAGE = 128;

    private record Queued(String path, Znode znode, StoredClaim claim) {}

    CompletableFuture<List<StoredClaim>> inspect(String name) {
        return queue(name).thenApply(queue -> queue.stream().map(Queued::claim).toList());
    }

    CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        BucketPager buckets = new BucketPager(client, client.layout().queues(), NAMES_PER_PAGE);
        return buckets.page(prefix, cursor)
                .thenCompose(page -> queues(page.items(), prefix)
                        .thenApply(all ->
                                new Page<>(all.stream().map(Queued::claim).toList(), page.next())));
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
        return client.catchUp()
                .thenCombine(queues(List.of(client.layout().queue(name)), ""), (current, queue) -> queue);
    }

    /** Returns the live claims in those of the directories whose names have the prefix, queue by queue. */
    private CompletableFuture<List<Queued>> queues(List<String> paths, String prefix) {
        return Futures.each(paths, client.znodes()::readDirectory).thenCompose(found -> {
            List<Directory> directories = found.stream()
                    .flatMap(Optional::stream)
                    .filter(directory -> directory.data().name().startsWith(prefix))
                    .toList();
            Set<String> toRead = new HashSet<>();
            for (Directory directory : directories) {
                directory.claims().forEach(name -> toRead.addAll(List.of(directory.pathOf(name), leasePath(name))));
            }
            return client.znodes()
                    .readAll(List.copyOf(toRead))
                    .thenApply(nodes -> directories.stream()
                            .flatMap(directory -> liveClaims(directory, nodes).stream())
                            .toList());
        });
    }

    private String leasePath(ClaimName name) {
        return client.layout().lease(name.lease());
    }

    private List<Queued> liveClaims(Directory directory, Map<String, Znode> nodes) {
        QueueData queue = directory.data();
        Map<Long, ClaimName> inOrder = new TreeMap<>();
        for (ClaimName name : directory.claims()) {
            Znode znode = nodes.get(directory.pathOf(name));
            if (znode != null && name.capacity() == queue.capacity()) {
                inOrder.put(name.position(znode.stat().getCzxid()), name);
            }
        }
        Instant now = client.clock().now();
        long weight = 0;
        List<Queued> claims = new ArrayList<>();
        for (ClaimName name : inOrder.values()) {
            Znode lease = nodes.get(leasePath(name));
            long leaseLeft = lease == null ? 0 : OwnLease.millisLeft(lease, client.clock());
            if (leaseLeft <= 0) {
                continue;
            }
            Znode znode = requireNonNull(nodes.get(directory.pathOf(name)));
            ClaimData data = ClaimData.of(znode);
            weight += data.weight();
            Instant since = Instant.ofEpochMilli(Math.max(znode.stat().getCtime(), data.grantedAt()));
            StoredClaim stored = new StoredClaim(
                    new Claim(queue.name(), name.claimId(), data.weight(), queue.capacity(), data.label()),
                    weight <= queue.capacity() ? znode.stat().getCzxid() : 0,
                    data.revoked(),
                    since,
                    now.isBefore(since) ? since : now,
                    Duration.ofMillis(leaseLeft));
            claims.add(new Queued(directory.pathOf(name), znode, stored));
        }
        return claims;
    }
}
