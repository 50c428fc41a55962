package dev.baton.zookeeper;

import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoredClaim;
import dev.baton.support.Threads;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.state.ConnectionStateListener;
import org.jspecify.annotations.Nullable;

/** The store on ZooKeeper: puts the parts together, and hands each call to one of them. */
final class ZooKeeperStore implements Store {
    private final CuratorFramework curator;
    private final Client client;
    private final Gate gate;
    /** Stays open when the format is unknown, so that the doctor can say so. */
    private final Gate checkups;

    private final Claims claims;
    private final Watches watches;
    private final ZooKeeperCells cells;
    private final Upkeep upkeep;
    private final ConnectionStateListener onReconnection;

    /**
     * Opens a store on a started client.
     *
     * @param owned whether the client was made for this store, and is closed with it
     * @param path the parent of Baton's znodes; empty for ZooKeeper's root
     */
    static Store open(CuratorFramework curator, boolean owned, String path, StoreContext context) {
        try {
            Layout layout = new Layout(path + "/baton/" + context.namespace());
            Monitor monitor = new Monitor();
            Connection connection = new Connection(curator, owned, monitor);
            Gate gate = new Gate(monitor, connection);
            Setup setup = new Setup(curator, layout, connection, gate, context);
            setup.awaitConnection();
            Znodes znodes = context.lookOnly() ? setup.look() : setup.prepare();
            Client client =
                    new Client(context, layout, monitor, connection, znodes, new ServerClock(), new Litter(znodes));
            return new ZooKeeperStore(curator, owned, client, gate).start(setup);
        } catch (RuntimeException e) {
            if (owned) {
                // Closing waits for a server that may be silent.
                Threads.daemons("zookeeper").newThread(curator::close).start();
            }
            throw e;
        }
    }

    private ZooKeeperStore(CuratorFramework curator, boolean owned, Client client, Gate gate) {
        this.curator = curator;
        this.client = client;
        this.gate = gate;
        this.checkups = new Gate(client.monitor(), client.connection());
        this.claims = new Claims(client, new SessionBudget(curator.getZookeeperClient()));
        this.watches = new Watches(client);
        this.cells = new ZooKeeperCells(client, gate, watches);
        Runnable chores = () -> {
            watches.repair();
            cells.sweep();
        };
        this.upkeep = new Upkeep(client, claims, owned, chores, owned ? curator::close : () -> {});
        this.onReconnection = (changed, state) -> {
            if (state.isConnected()) {
                client.context().listener().wakeAll();
            }
        };
    }

    private Store start(Setup setup) {
        upkeep.start();
        try {
            if (client.context().lookOnly()) {
                setup.unreadable().ifPresent(problem -> gate.close(() -> new StoreSetupException(problem)));
            } else {
                setup.await(() -> {
                    watches.add(client.layout().revoked(), this::wakeRevoked);
                    return claims.beginLease();
                });
                curator.getConnectionStateListenable().addListener(onReconnection);
            }
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private void wakeRevoked() {
        gate.call(() -> client.znodes()
                        .read(client.layout().revoked())
                        .thenApply(last -> last.map(Znode::text).filter(id -> claims.get(id) != null)))
                .thenAccept(id -> id.ifPresent(client.context().listener()::wake));
    }

    @Override
    public CompletableFuture<Answer> claim(Claim claim, boolean queue) {
        return gate.call(() -> claims.claim(claim, queue));
    }

    @Override
    public List<CompletableFuture<Answer>> renew(List<Claim> batch) {
        return gate.callEach(batch.size(), () -> new Renewals(client, claims).renew(batch));
    }

    @Override
    public CompletableFuture<Void> release(Claim claim) {
        return gate.call(() -> claims.release(claim));
    }

    @Override
    public CompletableFuture<Boolean> revoke(String name, String claimId) {
        return gate.call(() -> new Inspection(client).revoke(name, claimId));
    }

    @Override
    public CompletableFuture<List<StoredClaim>> inspect(String name) {
        return gate.call(() -> new Inspection(client).inspect(name));
    }

    @Override
    public CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        return gate.call(() -> new Inspection(client).list(prefix, cursor));
    }

    /** Falls back on this machine's clock where the client cannot write, which {@link #diagnose} points out. */
    @Override
    public CompletableFuture<Instant> time() {
        return checkups.call(
                () -> client.catchUp().thenApply(current -> client.clock().now()));
    }

    @Override
    public CompletableFuture<List<Finding>> diagnose() {
        Diagnosis diagnosis = new Diagnosis(client);
        return diagnosis
                .ofServers(curator.getZookeeperClient().getCurrentConnectionString())
                .thenCombine(
                        checkups.call(diagnosis::ofSession),
                        (servers, session) -> Stream.concat(servers.stream(), session.stream())
                                .toList());
    }

    @Override
    public Optional<Cells> cells() {
        return Optional.of(cells);
    }

    @Override
    public void close() {
        curator.getConnectionStateListenable().removeListener(onReconnection);
        gate.close(() -> new StoreUnavailableException("The ZooKeeper store is closed"));
        client.monitor().run(watches::removeAll);
        upkeep.close();
    }
}
