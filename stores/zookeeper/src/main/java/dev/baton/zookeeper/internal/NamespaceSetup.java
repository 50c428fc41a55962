package dev.baton.zookeeper.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.spi.StoreStatus;
import dev.baton.support.AsyncLogger;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import dev.baton.support.Threads;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Failures;
import dev.baton.zookeeper.internal.client.Futures;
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
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Creates the namespace on first use, and again if its znodes are lost. These steps block.
 *
 * <p>Missing znodes may have held claims whose holders have not been told yet. No client can claim without them, so they
 * are created only after a lease has passed. The wait is skipped for a new namespace on a server that has older znodes,
 * because such a server has not just restarted empty.
 */
final class NamespaceSetup {
    private static final Logger LOG = AsyncLogger.of(NamespaceSetup.class);
    /** The client pauses for up to this long before it tries the next server. */
    private static final Duration PER_SERVER = Duration.ofSeconds(2);

    private static final long POLL_MILLIS = 200;
    /** A root with more children is not listed, because the reply might be too large. */
    private static final int MAX_TOP_LEVEL_ZNODES = 3000;

    private final CuratorFramework curator;
    private final Client client;

    private final Layout layout;
    private final Znodes znodes;
    private final String servers;
    private final Duration timeout;
    private @Nullable Thread restorer;
    private long nextCheck = System.nanoTime();
    private volatile long pausedUntil = System.nanoTime();

    NamespaceSetup(CuratorFramework curator, Client client) {
        this.curator = curator;
        this.client = client;

        this.layout = client.layout();
        this.znodes = client.znodes();
        this.servers = curator.getZookeeperClient().getCurrentConnectionString();
        this.timeout = client.context().requestTimeout().plus(PER_SERVER.multipliedBy(servers.split(",", -1).length));
    }

    /**
     * Returns when the namespace is ready for claims.
     *
     * @param existed whether this client has seen the namespace before
     */
    void prepare(boolean existed) {
        Long waitUntil = null;
        while (true) {
            Optional<Znode> found = readRoot();
            if (found.isEmpty()) {
                createRoot();
                continue;
            }
            Znode root = found.get();
            formatProblem(layout, root).ifPresent(problem -> {
                throw new StoreSetupException(problem);
            });
            inheritAcl();
            List<String> missing = await(this::missingZnodes);
            boolean isNew = root.text().isEmpty();
            if (missing.isEmpty() && !isNew) {
                pausedUntil = System.nanoTime();
                return;
            }
            if (waitUntil == null) {
                waitUntil = startPause(isNew && !existed ? ageOfData(root) : Duration.ZERO);
            }
            if (System.nanoTime() - waitUntil < 0) {
                sleep(POLL_MILLIS);
            } else {
                await(() -> Failures.succeeds(create(root, missing), Code.BADVERSION, Code.NODEEXISTS));
            }
        }
    }

    private long startPause(Duration passed) {
        Duration pause = client.context().lease().minus(passed);
        long until = System.nanoTime() + Math.max(0, pause.toNanos());
        pausedUntil = until;
        if (pause.toMillis() > 0) {
            LOG.warn(
                    "ZooKeeper at {} is new, or has lost Baton's znodes. Baton waits {} before it sets up {}, so that any earlier holders have been told.",
                    servers,
                    Durations.format(pause),
                    layout.root());
        }
        return until;
    }

    /** Returns how much older than the namespace's znode the oldest znode at the top of the tree is. */
    private Duration ageOfData(Znode root) {
        int topLevel = await(() -> statIfAllowed("/")).map(Stat::getNumChildren).orElse(Integer.MAX_VALUE);
        if (topLevel > MAX_TOP_LEVEL_ZNODES) {
            return Duration.ZERO;
        }
        List<String> children = await(() -> znodes.children("/").exceptionally(denied -> List.of()));
        // Below a chroot, the top is an ordinary znode with a time of its own.
        List<String> names = Stream.concat(Stream.of(""), children.stream()).toList();
        List<Optional<Stat>> stats = await(() -> Futures.each(names, name -> statIfAllowed("/" + name)));
        long created = root.stat().getCtime();
        // The server's own znodes have the time zero.
        LongStream times = stats.stream()
                .flatMap(Optional::stream)
                .mapToLong(Stat::getCtime)
                .filter(time -> time > 0);
        return Duration.ofMillis(Math.max(0, created - times.min().orElse(created)));
    }

    private CompletableFuture<Optional<Stat>> statIfAllowed(String path) {
        return znodes.stat(path, null).exceptionally(denied -> Optional.empty());
    }

    private CompletableFuture<List<String>> missingZnodes() {
        List<String> all = layout.skeleton();
        return znodes.readAll(all)
                .thenApply(found ->
                        all.stream().filter(path -> !found.containsKey(path)).toList());
    }

    private CompletableFuture<?> create(Znode root, List<String> missing) {
        List<Op> ops = new ArrayList<>();
        ops.add(Op.setData(
                layout.root(),
                Integer.toString(Layout.FORMAT).getBytes(UTF_8),
                root.stat().getVersion()));
        missing.forEach(path -> ops.add(znodes.create(path, Znodes.EMPTY, CreateMode.PERSISTENT)));
        return znodes.write(ops);
    }

    /** Starts to set the namespace up again if writes fail because parts of it are missing. Runs under the monitor. */
    void restoreIfLost() {
        if (System.nanoTime() - nextCheck < 0 || !znodes.takeMissedZnode()) {
            return;
        }
        nextCheck = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
        missingZnodes().thenAccept(missing -> {
            if (!missing.isEmpty() && (restorer == null || !restorer.isAlive())) {
                restorer = Threads.daemons("zookeeper-setup").newThread(this::restore);
                restorer.start();
            }
        });
    }

    private void restore() {
        try {
            prepare(true);
        } catch (StoreException e) {
            LOG.warn("Cannot set up {} again. The next lock call will retry. {}", layout.root(), e.getMessage());
        }
    }

    StoreStatus status() {
        Duration paused = Duration.ofNanos(Math.max(0, pausedUntil - System.nanoTime()));
        return new StoreStatus(
                "ZooKeeper at " + Names.escape(servers) + ", znode " + Names.escape(layout.root()), paused);
    }

    /** Returns why a store that only inspects must not read the namespace. It still opens, for the doctor. */
    Optional<String> unreadable() {
        return readRoot().flatMap(root -> formatProblem(layout, root));
    }

    /** An empty root is one that an operator has prepared, or that another client is just setting up. */
    static Optional<String> formatProblem(Layout layout, Znode root) {
        String format = root.text().strip();
        if (root.text().isEmpty() || format.equals(Integer.toString(Layout.FORMAT))) {
            return Optional.empty();
        }
        return Optional.of(
                format.matches("\\d{1,9}")
                        ? "The znode " + layout.root() + " has format version " + format
                                + ", but this Baton knows only version " + Layout.FORMAT + ": upgrade Baton"
                        : "The znode " + layout.root()
                                + " holds data that is not Baton's: choose another path or namespace");
    }

    /**
     * Retries until a server answers. A server that requires a login says so only in its reply to the first request of a
     * connection, and then closes it.
     */
    private Optional<Znode> readRoot() {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (System.nanoTime() - deadline < 0) {
            try {
                return await(() -> znodes.sync(layout.root()).thenCompose(synced -> znodes.read(layout.root())));
            } catch (StoreUnavailableException e) {
                if (!Failures.is(e.getCause(), Code.CONNECTIONLOSS, Code.SESSIONEXPIRED)) {
                    throw e;
                }
                sleep(10);
            }
        }
        throw silent();
    }

    /** Goes through Curator, so that its ACL provider decides who may use the namespace. */
    private void createRoot() {
        CompletableFuture<Code> created = new CompletableFuture<>();
        try {
            curator.usingNamespace(null)
                    .create()
                    .creatingParentsIfNeeded()
                    .inBackground((framework, event) -> created.complete(Code.get(event.getResultCode())))
                    .forPath(layout.root(), Znodes.EMPTY);
        } catch (Exception e) {
            throw Failures.translate(e);
        }
        Code code = await(created);
        if (code == Code.NONODE) {
            throw new StoreSetupException(
                    "Cannot create the znode " + layout.root() + ". If the client has a chroot, create that first.");
        } else if (code != Code.OK && code != Code.NODEEXISTS) {
            throw Failures.translate(KeeperException.create(code, layout.root()));
        }
    }

    /** Every znode gets the ACL of the root, so that all who may use the namespace can read each other's claims. */
    private void inheritAcl() {
        await(() -> znodes.acl(layout.root()).thenAccept(acl -> {
            if (acl.stream()
                    .map(ACL::getId)
                    .anyMatch(
                            id -> id.getScheme().equals("digest") && id.getId().endsWith(":x"))) {
                throw new StoreSetupException("ZooKeeper hides the ACL of " + layout.root()
                        + ", which Baton copies to its znodes: give this user the ADMIN right on it");
            }
            znodes.useAcl(acl);
        }));
    }

    <T> T await(Supplier<CompletableFuture<T>> request) {
        return await(client.calls().call(request));
    }

    private <T> T await(CompletableFuture<T> reply) {
        try {
            return reply.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw Failures.translate(e);
        } catch (TimeoutException e) {
            throw silent();
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private StoreException silent() {
        return new StoreUnavailableException(
                "ZooKeeper at " + Names.escape(servers) + " did not answer within " + Durations.format(timeout)
                        + ": check the addresses, that a majority of its servers is running, and whether the port needs TLS");
    }

    private static StoreException interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new StoreUnavailableException("Interrupted while connecting to ZooKeeper", e);
    }
}
