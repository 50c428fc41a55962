package dev.baton.zookeeper.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.StoreSetupException;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Failures;
import dev.baton.zookeeper.internal.client.ServerClock;
import dev.baton.zookeeper.internal.client.Znodes;
import dev.baton.zookeeper.internal.format.Znode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * The ephemeral znode that keeps all claims of this client alive. Each write extends it. If it is not written for the
 * length of the lease, {@linkplain PeerLeases other clients may delete it}, and then all of its claims have ended.
 *
 * <p>The session cannot do this job: the server and the application choose its timeout, which is often a minute.
 */
public final class OwnLease {
    private static final long GRANT_LIMIT = 1L << 53;

    final String number;
    final String path;
    /** Combines writes with those of other names. {@link Claims#recover} replaces it. */
    WriteBatcher batcher = new WriteBatcher(this);

    private final Client client;
    private final byte[] length;
    private final int session;

    private boolean ended;
    private @Nullable Extension latest;

    /**
     * A committed write.
     *
     * @param sent when it was sent, by {@link System#nanoTime}
     * @param trust for how long after that neither the lease nor the session can end
     * @param results the results of the other operations in the transaction
     */
    public record Extension(long sent, Duration trust, long zxid, List<OpResult> results) {}

    /** @param count how many leases this client has had */
    OwnLease(Client client, int count) {
        this.client = client;
        this.number = newNumber(client.connection().sessionId(), count);
        this.path = client.layout().lease(client.context().clientId() + "_" + this.number);
        this.length = Long.toString(client.context().lease().toMillis()).getBytes(UTF_8);
        this.session = client.connection().session();
    }

    /**
     * Processes that were cloned from one snapshot share their client id, their count and the state of every random
     * generator. So this mixes in the session id and the clocks, and keeps eight digits.
     */
    private static String newNumber(long sessionId, int count) {
        long mixed = count;
        for (long part : new long[] {sessionId, System.nanoTime(), System.currentTimeMillis()}) {
            mixed = new SplittableRandom(mixed ^ part).nextLong();
        }
        return Long.toString(mixed >>> 23, Character.MAX_RADIX);
    }

    /** Returns how long the lease with this znode lasts at most, unless it is extended. */
    public static long millisLeft(Znode lease, ServerClock clock) {
        return Long.parseLong(lease.text()) - clock.ageOf(lease.stat());
    }

    /** Creates the znode. Extensions may follow without waiting for it. */
    CompletableFuture<Extension> begin() {
        return write(List.of(client.znodes().create(path, length, CreateMode.EPHEMERAL)))
                .whenComplete((extension, failure) -> {
                    if (failure != null) {
                        abandon();
                    }
                });
    }

    /** Ends a lease that has no claims. */
    void abandon() {
        ended = true;
        client.deferredDeletes().add(path);
    }

    boolean hasEnded() {
        return ended || session != client.connection().session();
    }

    /** Returns the latest write if most of its trust is left, and otherwise null. */
    @Nullable
    Extension recentExtension() {
        return latest != null
                        && System.nanoTime() - latest.sent() < latest.trust().toNanos() / 8
                ? latest
                : null;
    }

    /** Extends the lease and applies the operations, all or nothing. */
    CompletableFuture<Extension> write(List<Op> ops) {
        List<Op> all = new ArrayList<>(ops);
        all.add(Op.setData(path, length, Znodes.ANY_VERSION));
        long sent = System.nanoTime();
        return client.znodes()
                .write(all)
                .whenComplete((results, failure) -> ended |= Failures.isMissing(failure, path))
                .thenApply(results -> {
                    Stat stat = ((OpResult.SetDataResult) results.get(ops.size())).getStat();
                    if (stat.getMzxid() >= GRANT_LIMIT) {
                        throw new StoreSetupException(
                                "This ensemble has had over two million elections, so its transaction ids are too large for tokens. Move the locks to a new ensemble.");
                    }
                    client.clock().observe(stat);
                    latest = new Extension(sent, trustFrom(sent), stat.getMzxid(), results);
                    return latest;
                });
    }

    private Duration trustFrom(long sent) {
        if (hasEnded()) {
            return Duration.ZERO;
        }
        long session = client.connection().lastsUntil(sent, client.clock().isStandalone()) - sent;
        return Duration.ofNanos(Math.max(0, Math.min(session, client.leaseNanos())));
    }
}
