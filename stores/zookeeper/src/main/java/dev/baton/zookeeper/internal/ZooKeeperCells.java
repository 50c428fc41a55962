package dev.baton.zookeeper.internal;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import dev.baton.spi.Page;
import dev.baton.support.AsyncLogger;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Failures;
import dev.baton.zookeeper.internal.client.Futures;
import dev.baton.zookeeper.internal.client.Watches;
import dev.baton.zookeeper.internal.client.Znodes;
import dev.baton.zookeeper.internal.format.CellData;
import dev.baton.zookeeper.internal.format.Layout;
import dev.baton.zookeeper.internal.format.Znode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Stores cells as persistent znodes. The version of a znode starts again when it is deleted and created again. So each
 * deletion raises the version of its bucket, and each write checks both versions.
 *
 * <p>ZooKeeper does not expire znodes on its default settings, so the clients that write cells also delete expired ones.
 */
final class ZooKeeperCells implements Cells {
    private static final Logger LOG = AsyncLogger.of(ZooKeeperCells.class);
    private static final int CELLS_PER_PAGE = 64;
    private static final int LIVE_CELLS_PER_SWEEP = 256;

    private final Client client;

    private final Watches watches;
    private final BucketPager buckets;
    private boolean hasWritten;
    private boolean sweeping;
    private long sweepDue = System.nanoTime();
    private String sweepCursor = randomBucket();

    /** The znode of a cell, if it has one, and the version that its bucket had just before it was read. */
    private record Snapshot(String path, int bucketVersion, Optional<Znode> node) {}

    ZooKeeperCells(Client client, Watches watches) {
        this.client = client;

        this.watches = watches;
        this.buckets = new BucketPager(client, client.layout().cells(), CELLS_PER_PAGE);
    }

    @Override
    public CompletableFuture<Cell> read(String key) {
        String path = client.layout().cell(key);
        return client.calls()
                .call(() -> client.catchUp().thenCombine(client.znodes().read(path), (now, node) -> cell(key, node)));
    }

    private Cell cell(String key, Optional<Znode> node) {
        Instant now = client.clock().now();
        Optional<CellData> live = node.map(CellData::of).filter(data -> data.isLiveAt(now));
        return new Cell(key, live.map(CellData::value).orElse(null), now, Instant.EPOCH);
    }

    @Override
    public CompletableFuture<Cell> compareAndSet(
            String key, @Nullable String expected, @Nullable String value, @Nullable Duration keep) {
        return client.calls().call(() -> {
            hasWritten = true;
            CompletableFuture<Cell> written = write(key, expected, value, keep);
            sweepIfDue();
            return written;
        });
    }

    private CompletableFuture<Cell> write(
            String key, @Nullable String expected, @Nullable String value, @Nullable Duration keep) {
        return client.readServerTime()
                .thenCombine(snapshot(key), (now, seen) -> seen)
                .thenCompose(seen -> {
                    Cell cell = cell(key, seen.node());
                    if (!Objects.equals(cell.value(), expected)
                            || (value == null && seen.node().isEmpty())) {
                        return completedFuture(cell);
                    }
                    return replace(seen, value == null ? null : CellData.bytes(key, value, keep))
                            .thenCompose(written -> written
                                    ? completedFuture(
                                            new Cell(key, value, client.clock().now(), Instant.EPOCH))
                                    : write(key, expected, value, keep));
                });
    }

    private CompletableFuture<Snapshot> snapshot(String key) {
        String path = client.layout().cell(key);
        return client.znodes()
                .stat(Layout.bucketOf(path), null)
                .thenCombine(client.znodes().read(path), (stat, node) -> {
                    Stat found =
                            stat.orElseThrow(() -> new CompletionException(KeeperException.create(Code.NONODE, path)));
                    return new Snapshot(path, found.getVersion(), node);
                });
    }

    /** Writes or deletes a cell. Returns false if the cell has changed since the snapshot. */
    private CompletableFuture<Boolean> replace(Snapshot seen, byte @Nullable [] data) {
        String bucket = Layout.bucketOf(seen.path());
        int version = seen.node().map(node -> node.stat().getVersion()).orElse(0);
        List<Op> ops;
        if (data == null) {
            ops = List.of(Op.setData(bucket, Znodes.EMPTY, seen.bucketVersion()), Op.delete(seen.path(), version));
        } else if (seen.node().isPresent()) {
            ops = List.of(Op.check(bucket, seen.bucketVersion()), Op.setData(seen.path(), data, version));
        } else {
            ops = List.of(client.znodes().create(seen.path(), data, CreateMode.PERSISTENT));
        }
        return Failures.succeeds(client.znodes().write(ops), Code.BADVERSION, Code.NODEEXISTS, Code.NONODE);
    }

    @Override
    public Watch watch(String key, Runnable onChange) {
        String path = client.layout().cell(key);
        client.monitor().run(() -> watches.add(path, onChange));
        return () -> client.monitor().run(() -> watches.remove(path, onChange));
    }

    @Override
    public CompletableFuture<Page<Cell>> list(String prefix, @Nullable String cursor) {
        return client.calls()
                .call(() -> page(prefix, cursor).thenApply(page -> {
                    Stream<Cell> live = page.items().stream().filter(cell -> cell.value() != null);
                    return new Page<>(
                            live.filter(cell -> cell.key().startsWith(prefix)).toList(), page.next());
                }));
    }

    /** Returns expired cells too, without a value. Each takes a request, because two long values may not fit one reply. */
    private CompletableFuture<Page<Cell>> page(String prefix, @Nullable String cursor) {
        return buckets.page(prefix, cursor)
                .thenCompose(page -> Futures.each(page.items(), client.znodes()::read)
                        .thenApply(nodes -> nodes.stream()
                                .filter(Optional::isPresent)
                                .map(node -> cell(CellData.of(node.get()).key(), node)))
                        .thenApply(cells -> new Page<>(cells.toList(), page.next())));
    }

    /** Deletes some expired cells at the first write, since the client may not live long, and then once in each lease. */
    void sweepIfDue() {
        if (!hasWritten || sweeping || System.nanoTime() - sweepDue < 0) {
            return;
        }
        sweeping = true;
        client.readServerTime()
                .thenCompose(now -> sweep(sweepCursor, LIVE_CELLS_PER_SWEEP))
                .whenComplete((next, failure) -> {
                    sweeping = false;
                    sweepDue = System.nanoTime() + client.context().lease().toNanos();
                    sweepCursor = failure == null ? next : randomBucket();
                    if (failure != null && !Failures.is(failure, Code.CONNECTIONLOSS, Code.SESSIONEXPIRED)) {
                        LOG.warn(
                                "Cannot delete expired latches and jobs; trying again later",
                                Failures.translate(failure));
                    }
                });
    }

    /**
     * Deletes expired cells from a cursor on, and returns the cursor for the next sweep. It stops after {@code maxLive}
     * live cells, so that its work stays in proportion to what there is to delete.
     */
    private CompletableFuture<String> sweep(String cursor, int maxLive) {
        return page("", cursor).thenCompose(page -> {
            List<Cell> expired =
                    page.items().stream().filter(cell -> cell.value() == null).toList();
            int left = maxLive - (page.items().size() - expired.size());
            // One after the other, because each deletion changes the version of the bucket.
            CompletableFuture<?> deleted = completedFuture(null);
            for (Cell cell : expired) {
                deleted = deleted.thenCompose(previous -> deleteIfExpired(cell.key()));
            }
            return deleted.thenCompose(done -> page.next() == null || left <= 0
                    ? completedFuture(requireNonNullElse(page.next(), BucketPager.startOf(0)))
                    : sweep(page.next(), left));
        });
    }

    private CompletableFuture<Boolean> deleteIfExpired(String key) {
        return snapshot(key).thenCompose(seen -> {
            boolean expired = seen.node().isPresent() && cell(key, seen.node()).value() == null;
            return expired ? replace(seen, null) : completedFuture(false);
        });
    }

    /** A random start spreads short-lived clients over the buckets, and gets a sweep past a bucket at which it fails. */
    private static String randomBucket() {
        return BucketPager.startOf(ThreadLocalRandom.current().nextInt(Layout.BUCKETS));
    }
}
