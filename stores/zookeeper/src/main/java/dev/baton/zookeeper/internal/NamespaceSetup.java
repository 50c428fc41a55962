package dev.baton.zookeeper.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.spi.StoreContext;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import dev.baton.zookeeper.internal.client.CallDispatcher;
import dev.baton.zookeeper.internal.client.Connection;
import dev.baton.zookeeper.internal.client.Failures;
import dev.baton.zookeeper.internal.client.Znodes;
import dev.baton.zookeeper.internal.format.Layout;
import dev.baton.zookeeper.internal.format.Znode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;

/** The blocking steps of opening a store: connecting, checking the format, and creating the namespace on first use. */
final class NamespaceSetup {
    /** The client pauses for up to this long before it tries the next server. */
    private static final Duration PER_SERVER = Duration.ofSeconds(2);

    private static final long POLL_MILLIS = 100;

    private final CuratorFramework curator;
    private final Layout layout;
    private final Connection connection;
    private final CallDispatcher calls;
    private final Znodes znodes;
    private final String servers;
    private final Duration timeout;

    NamespaceSetup(
            CuratorFramework curator,
            Layout layout,
            Connection connection,
            CallDispatcher calls,
            StoreContext context) {
        this.curator = curator;
        this.layout = layout;
        this.connection = connection;
        this.calls = calls;
        this.znodes = new Znodes(connection, ZooDefs.Ids.OPEN_ACL_UNSAFE);
        this.servers = curator.getZookeeperClient().getCurrentConnectionString();
        this.timeout = context.requestTimeout().plus(PER_SERVER.multipliedBy(servers.split(",", -1).length));
    }

    /** Returns the requests of a store that may claim, having set the namespace up if necessary. */
    Znodes prepare() {
        Optional<Znode> root = await(() -> {
            znodes.sync(layout.root());
            return znodes.read(layout.root());
        });
        if (root.isEmpty()) {
            createRoot();
            return prepare();
        }
        Optional<String> problem = formatProblem(layout, root.get());
        if (problem.isPresent()) {
            throw new StoreSetupException(problem.get());
        }
        Znodes inheriting = inheritingAcl();
        if (root.get().text().isEmpty()) {
            List<Op> ops = new ArrayList<>();
            byte[] format = Integer.toString(Layout.FORMAT).getBytes(UTF_8);
            ops.add(Op.setData(layout.root(), format, root.get().stat().getVersion()));
            layout.skeleton().forEach(path -> ops.add(inheriting.create(path, Znodes.EMPTY, CreateMode.PERSISTENT)));
            if (!await(() -> Failures.succeeds(inheriting.write(ops), Code.BADVERSION))) {
                return prepare();
            }
        }
        return inheriting;
    }

    /** Returns the requests of a store that only inspects. It may create a znode, but deletes it in the same transaction. */
    Znodes look() {
        return znodes;
    }

    /** Returns why a store that only inspects must not read the namespace. It still opens, for the doctor. */
    Optional<String> unreadable() {
        return await(() -> znodes.read(layout.root())).flatMap(root -> formatProblem(layout, root));
    }

    /** An empty root is one that an operator has prepared, or that another client is just setting up. */
    static Optional<String> formatProblem(Layout layout, Znode root) {
        String format = root.text().strip();
        if (root.text().isEmpty() || format.equals(Integer.toString(Layout.FORMAT))) {
            return Optional.empty();
        }
        return Optional.of(
                format.matches("\\d{1,9}")
                        ? "The znode " + layout.root() + " has format version " + format + ", but this Baton knows only"
                                + " version " + Layout.FORMAT + ": upgrade Baton"
                        : "The znode " + layout.root() + " holds data that is not Baton's: choose another path or"
                                + " namespace");
    }

    /** Goes through Curator, so that its ACL provider decides who may use the namespace. */
    private void createRoot() {
        CompletableFuture<Code> created = new CompletableFuture<>();
        try {
            curator.usingNamespace(null)
                    .create()
                    .creatingParentsIfNeeded()
                    .inBackground((client, event) -> created.complete(Code.get(event.getResultCode())))
                    .forPath(layout.root(), Znodes.EMPTY);
        } catch (Exception e) {
            throw Failures.translate(e);
        }
        Code code = await(created);
        if (code != Code.OK && code != Code.NODEEXISTS) {
            throw Failures.translate(KeeperException.create(code, layout.root()));
        }
    }

    /** Every znode gets the ACL of the root, so that all who may use the namespace can read each other's claims. */
    private Znodes inheritingAcl() {
        List<ACL> acl = new ArrayList<>();
        for (ACL entry : await(() -> znodes.acl(layout.root()))) {
            if (entry.getId().getScheme().equals("digest")
                    && entry.getId().getId().endsWith(":x")) {
                throw new StoreSetupException("ZooKeeper hides the ACL of " + layout.root() + ", which Baton copies to"
                        + " its znodes: give this user the ADMIN right on it");
            }
            acl.add(entry);
        }
        return new Znodes(connection, acl);
    }

    void awaitConnection() {
        try {
            if (!curator.blockUntilConnected((int) timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                throw silent();
            }
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    <T> T await(Supplier<CompletableFuture<T>> request) {
        return await(calls.call(request));
    }

    private <T> T await(CompletableFuture<T> reply) {
        for (long left = timeout.toMillis(); left > 0; left -= POLL_MILLIS) {
            try {
                return reply.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                throw Failures.translate(e);
            } catch (TimeoutException e) {
                // Until the housekeeping has started, only a call notices that the session has ended, and fails its
                // requests.
                calls.call(() -> CompletableFuture.completedFuture(true));
            } catch (InterruptedException e) {
                throw interrupted(e);
            }
        }
        throw silent();
    }

    private StoreException silent() {
        return new StoreUnavailableException("ZooKeeper at " + Names.escape(servers) + " did not answer within "
                + Durations.format(timeout) + ": check the addresses, and that a majority of its servers is running");
    }

    private static StoreException interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new StoreUnavailableException("Interrupted while connecting to ZooKeeper", e);
    }
}
