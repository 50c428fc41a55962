package dev.baton.zookeeper.internal;

import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreStatus;
import dev.baton.spi.StoredClaim;
import dev.baton.zookeeper.internal.client.CallDispatcher;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Watches;
import dev.baton.zookeeper.internal.format.Layout;
import dev.baton.zookeeper.internal.queue.Claims;
import dev.baton.zookeeper.internal.queue.SessionBudget;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.state.ConnectionStateListener;
import org.jspecify.annotations.Nullable;

/** The ZooKeeper store. It puts the parts together, and passes each call to one of them. */
public final class ZooKeeperStore implements Store {
    private final CuratorFramework curator;
    private final Client client;
    private final CallDispatcher calls;
    /** Accepts calls even if the format is unknown, so that the doctor can report that. */
    private final CallDispatcher diagnosticCalls;

    private final NamespaceSetup setup;
    private final Claims claims;
    private final Watches watches;
    private final ZooKeeperCells cells;
    private final Housekeeping housekeeping;
    private final ConnectionStateListener onReconnection;

    /**
     * Opens a store on a started client.
     *
     * @param owned whether the client was made for this store, and is closed with it
     * @param path the parent of Baton's znodes; empty for ZooKeeper's root
     */
    public static Store open(CuratorFramework curator, boolean owned, String path, StoreContext context) {
        Client client;
        try {
            client = Client.on(curator, owned, new Layout(path + "/baton/" + context.namespace()), context);
        } catch (RuntimeException e) {
            if (owned) {
                curator.close();
            }
            throw e;
        }
        return new ZooKeeperStore(curator, owned, client).start();
    }

    private ZooKeeperStore(CuratorFramework curator, boolean owned, Client client) {
        this.curator = curator;
        this.client = client;
        this.calls = client.calls();
        this.setup = new NamespaceSetup(curator, client);
        this.diagnosticCalls = new CallDispatcher(client.monitor(), client.connection());
        this.claims = new Claims(client, new SessionBudget(curator.getZookeeperClient()));
        this.watches = new Watches(client);
        this.cells = new ZooKeeperCells(client, watches);
        Runnable periodicWork = () -> {
            watches.repair();
            cells.sweepIfDue();
            if (!client.context().lookOnly()) {
                setup.restoreIfLost();
            }
        };
        this.housekeeping = new Housekeeping(client, claims, owned, periodicWork);
        this.onReconnection = (changed, state) -> {
            if (state.isConnected()) {
                client.context().listener().wakeAll();
            }
        };
    }

    private Store start() {
        housekeeping.start();
        try {
            if (client.context().lookOnly()) {
                setup.unreadable().ifPresent(problem -> calls.close(() -> new StoreSetupException(problem)));
            } else {
                setup.prepare(false);
                setup.await(() -> {
                    watches.add(client.layout().revoked(), () -> calls.call(claims::wakeRevoked));
                    return claims.beginLease();
                });
                curator.getConnectionStateListenable().addListener(onReconnection);
            }
            return this;
        } catch (RuntimeException e) {
            stopServing();
            // This does not wait, because the server may be silent.
            housekeeping.abort();
            throw e;
        }
    }

    @Override
    public CompletableFuture<Answer> claim(Claim claim, boolean queue) {
        return calls.call(() -> claims.claim(claim, queue));
    }

    @Override
    public List<CompletableFuture<Answer>> renew(List<Claim> batch) {
        return calls.callEach(batch.size(), () -> claims.renew(batch));
    }

    @Override
    public CompletableFuture<Void> release(Claim claim) {
        return calls.call(() -> claims.release(claim));
    }

    @Override
    public CompletableFuture<Boolean> revoke(String name, String claimId) {
        return calls.call(() -> new Inspection(client).revoke(name, claimId));
    }

    @Override
    public CompletableFuture<List<StoredClaim>> inspect(String name) {
        return calls.call(() -> new Inspection(client).inspect(name));
    }

    @Override
    public CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        return calls.call(() -> new Inspection(client).list(prefix, cursor));
    }

    /** Uses this machine's clock if the client may not write. {@link #diagnose} reports that. */
    @Override
    public CompletableFuture<Instant> time() {
        return diagnosticCalls.call(
                () -> client.catchUp().thenApply(current -> client.clock().now()));
    }

    @Override
    public CompletableFuture<StoreStatus> status() {
        return diagnosticCalls.call(
                () -> client.znodes().sync(client.layout().root()).thenApply(synced -> setup.status()));
    }

    @Override
    public CompletableFuture<List<Finding>> diagnose() {
        Diagnosis diagnosis = new Diagnosis(client);
        return diagnosis
                .ofServers(curator.getZookeeperClient().getCurrentConnectionString())
                .thenCombine(
                        diagnosticCalls.call(diagnosis::ofSession),
                        (servers, session) -> Stream.concat(servers.stream(), session.stream())
                                .toList());
    }

    @Override
    public Optional<Cells> cells() {
        return Optional.of(cells);
    }

    @Override
    public void close() {
        stopServing();
        housekeeping.close();
    }

    private void stopServing() {
        curator.getConnectionStateListenable().removeListener(onReconnection);
        calls.close(() -> new StoreUnavailableException("The ZooKeeper store is closed"));
        client.monitor().run(watches::removeAll);
    }
}
