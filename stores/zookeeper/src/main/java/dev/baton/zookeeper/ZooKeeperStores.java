package dev.baton.zookeeper;

import static java.util.Objects.requireNonNull;

import dev.baton.StoreSetupException;
import dev.baton.spi.StoreFactory;
import dev.baton.zookeeper.internal.ClientVersion;
import dev.baton.zookeeper.internal.ZooKeeperStore;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.imps.CuratorFrameworkState;

/** ZooKeeper stores on a client that the application already has. */
public final class ZooKeeperStores {
    private ZooKeeperStores() {}

    /**
     * Returns a store that shares this client's session, namespace, credentials and ACL provider, and leaves it open.
     * Claims last for Baton's lease, however much longer the session timeout is.
     *
     * <p>The client must be started before Baton connects, and closed only after Baton: ending its session frees its
     * locks at once, before their holders are told.
     */
    public static StoreFactory of(CuratorFramework curator) {
        requireNonNull(curator, "curator");
        return context -> {
            ClientVersion.check();
            if (curator.getState() != CuratorFrameworkState.STARTED) {
                throw new StoreSetupException("The CuratorFramework must be started, but is " + curator.getState());
            }
            String namespace = curator.getNamespace();
            return ZooKeeperStore.open(curator, false, namespace.isEmpty() ? "" : "/" + namespace, context);
        };
    }
}
