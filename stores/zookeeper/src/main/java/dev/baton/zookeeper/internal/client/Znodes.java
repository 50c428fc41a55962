package dev.baton.zookeeper.internal.client;

import dev.baton.zookeeper.internal.format.ClaimName;
import dev.baton.zookeeper.internal.format.QueueData;
import dev.baton.zookeeper.internal.format.Znode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** ZooKeeper's requests as futures, which fail with a {@link KeeperException}. Reading a missing znode is not a failure. */
public final class Znodes {
    public static final byte[] EMPTY = {};
    public static final int ANY_VERSION = -1;

    /** This many claims fit one reply, even with the longest labels. */
    private static final int READS_PER_REQUEST = 200;

    private static final int OK = Code.OK.intValue();
    private static final int MISSING = Code.NONODE.intValue();

    private final Connection connection;
    private List<ACL> acl = ZooDefs.Ids.OPEN_ACL_UNSAFE;
    private boolean missedZnode;

    /** The directory of a queue, with the claims among its children. */
    public record Directory(String path, QueueData data, Stat stat, List<ClaimName> claims) {
        public String pathOf(ClaimName claim) {
            return path + "/" + claim.text();
        }
    }

    public Znodes(Connection connection) {
        this.connection = connection;
    }

    /** Sets the ACL of the znodes that are created from now on. */
    public void useAcl(List<ACL> inherited) {
        acl = inherited;
    }

    /** Tells whether a write has failed on a missing znode since the last call. */
    public boolean takeMissedZnode() {
        boolean missed = missedZnode;
        missedZnode = false;
        return missed;
    }

    public Op create(String path, byte[] data, CreateMode mode) {
        return Op.create(path, data, acl, mode);
    }

    /** Applies all of the operations or none. A failure names the path of the one that was refused. */
    public CompletableFuture<List<OpResult>> write(List<Op> ops) {
        CompletableFuture<List<OpResult>> written = connection.send((zk, reply) -> zk.multi(
                ops,
                (code, path, ctx, results) -> reply.complete(code, refused(ops, results), code == OK ? results : null),
                null));
        return written.whenComplete((results, failure) -> missedZnode |= Failures.is(failure, Code.NONODE));
    }

    private static String refused(List<Op> ops, List<OpResult> results) {
        for (int i = 0; results != null && i < results.size(); i++) {
            if (results.get(i) instanceof OpResult.ErrorResult error && error.getErr() != OK) {
                return ops.get(i).getPath();
            }
        }
        return ops.get(0).getPath();
    }

    /** Deletes a znode of any version. Returns false if it stays because it has children. */
    public CompletableFuture<Boolean> delete(String path) {
        return delete(path, ANY_VERSION);
    }

    /** Returns whether the znode is gone afterwards: false if it has children, or another version. */
    public CompletableFuture<Boolean> delete(String path, int version) {
        return connection.send((zk, reply) -> zk.delete(
                path,
                version,
                (code, p, ctx) -> {
                    boolean gone = code == OK || code == MISSING;
                    boolean kept = code == Code.NOTEMPTY.intValue() || code == Code.BADVERSION.intValue();
                    reply.complete(code, path, (gone || kept) ? gone : null);
                },
                null));
    }

    /** Lets this client's server catch up with the leader. */
    public CompletableFuture<Boolean> sync(String path) {
        return connection.send((zk, reply) ->
                zk.sync(path, (code, p, ctx) -> reply.complete(code, path, code == OK ? true : null), null));
    }

    public CompletableFuture<Optional<Znode>> read(String path) {
        return read(path, null);
    }

    /** Reads a znode, and watches it if it exists. */
    public CompletableFuture<Optional<Znode>> read(String path, @Nullable Watcher watcher) {
        return connection.send((zk, reply) -> zk.getData(
                path,
                watcher,
                (code, p, ctx, data, stat) -> reply.complete(
                        code, path, code == OK ? Optional.of(Znode.of(data, stat)) : orAbsent(code, Optional.empty())),
                null));
    }

    /** Reads many claims or leases with few requests, and returns those that exist by their paths. */
    public CompletableFuture<Map<String, Znode>> readAll(List<String> paths) {
        Map<String, Znode> nodes = new HashMap<>();
        List<CompletableFuture<?>> requests = new ArrayList<>();
        for (int from = 0; from < paths.size(); from += READS_PER_REQUEST) {
            List<String> part = paths.subList(from, Math.min(paths.size(), from + READS_PER_REQUEST));
            requests.add(readTogether(part.stream().map(Op::getData).toList()).thenAccept(results -> {
                for (int i = 0; i < part.size(); i++) {
                    String path = part.get(i);
                    znode(results.get(i), path).ifPresent(node -> nodes.put(path, node));
                }
            }));
        }
        return CompletableFuture.allOf(requests.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> nodes);
    }

    public CompletableFuture<Optional<Directory>> readDirectory(String path) {
        return readTogether(List.of(Op.getData(path), Op.getChildren(path)))
                .thenApply(results -> znode(results.get(0), path)
                        .map(found -> new Directory(
                                path, QueueData.of(found), found.stat(), ClaimName.parseAll(names(results.get(1))))));
    }

    private static List<String> names(OpResult result) {
        return result instanceof OpResult.GetChildrenResult listed ? listed.getChildren() : List.of();
    }

    private CompletableFuture<List<OpResult>> readTogether(List<Op> ops) {
        return connection.send((zk, reply) -> zk.multi(
                ops,
                (code, path, ctx, results) -> reply.complete(
                        code, ops.get(0).getPath(), results != null && !results.isEmpty() ? results : null),
                null));
    }

    private static Optional<Znode> znode(OpResult result, String path) {
        if (result instanceof OpResult.ErrorResult error && error.getErr() != MISSING) {
            throw new CompletionException(KeeperException.create(Code.get(error.getErr()), path));
        }
        return result instanceof OpResult.GetDataResult found
                ? Optional.of(Znode.of(found.getData(), found.getStat()))
                : Optional.empty();
    }

    public CompletableFuture<List<String>> children(String path) {
        return connection.send((zk, reply) -> zk.getChildren(
                path,
                null,
                (code, p, ctx, children) ->
                        reply.complete(code, path, code == OK ? children : orAbsent(code, List.of())),
                null));
    }

    /** Returns a znode's statistics, and watches the path whether it exists or not. */
    public CompletableFuture<Optional<Stat>> stat(String path, @Nullable Watcher watcher) {
        return connection.send((zk, reply) -> zk.exists(
                path,
                watcher,
                (code, p, ctx, stat) ->
                        reply.complete(code, path, code == OK ? Optional.of(stat) : orAbsent(code, Optional.empty())),
                null));
    }

    /** Returns the paths of this session's ephemeral znodes that start with the prefix. */
    public CompletableFuture<List<String>> ephemerals(String prefix) {
        return connection.send((zk, reply) ->
                zk.getEphemerals(prefix, (code, ctx, paths) -> reply.complete(code, prefix, paths), null));
    }

    /** Returns the ACL of a znode that exists. */
    public CompletableFuture<List<ACL>> acl(String path) {
        return connection.send((zk, reply) -> zk.getACL(
                path,
                new Stat(),
                (code, p, ctx, list, stat) -> reply.complete(code, path, code == OK ? list : null),
                null));
    }

    /**
     * Removes all watches that the session has on a znode, because removing a single one leaves it on the server. Another
     * store on the same session gets an event, and then sets its watch again.
     */
    public void unwatch(String path) {
        connection.handle().removeAllWatches(path, Watcher.WatcherType.Data, true, (code, p, ctx) -> {}, null);
    }

    private static <T> @Nullable T orAbsent(int code, T absent) {
        return code == MISSING ? absent : null;
    }
}
