package dev.baton.zookeeper.internal.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.LimitExceededException;
import dev.baton.zookeeper.internal.format.ClaimName;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.curator.CuratorZookeeperClient;
import org.apache.zookeeper.client.ConnectStringParser;

/**
 * Limits the total length of a session's claim paths. The transaction that ends a session lists all of its ephemeral
 * znodes, and servers cannot read it if it is over twice {@code jute.maxbuffer}. Followers then fail, and no server can
 * restart.
 */
public final class SessionBudget {
    /** The rest of the 2 MiB is for leases and the application's own znodes. */
    private static final int MAX_BYTES = 1_800_000;
    /** The path's length field, and what {@link ClaimName} adds to the claim's id. */
    private static final int BYTES_PER_PATH = 48;

    /** Stores on the application's client share its session, also through different namespaces. */
    private static final Map<CuratorZookeeperClient, AtomicInteger> USED =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final AtomicInteger used;
    private final int overhead;

    public SessionBudget(CuratorZookeeperClient session) {
        String chroot = new ConnectStringParser(session.getCurrentConnectionString()).getChrootPath();
        this.used = USED.computeIfAbsent(session, first -> new AtomicInteger());
        this.overhead = BYTES_PER_PATH + (chroot == null ? 0 : chroot.getBytes(UTF_8).length);
    }

    /** Reserves room for the claim's znode, and tells whether there was any. */
    boolean reserve(OwnClaim own) {
        int bytes = overhead
                + own.directory.path.getBytes(UTF_8).length
                + own.claim.id().length();
        if (used.addAndGet(bytes) > MAX_BYTES) {
            used.addAndGet(-bytes);
            return false;
        }
        own.reservedBytes = bytes;
        return true;
    }

    /** Called once the claim's znode is gone. */
    void free(OwnClaim own) {
        used.addAndGet(-own.reservedBytes);
    }

    static LimitExceededException exhausted() {
        return new LimitExceededException(
                "claims per session",
                "The paths of the claims of one ZooKeeper session may total " + MAX_BYTES
                        + " bytes. Hold fewer locks at once, or use more clients.");
    }
}
