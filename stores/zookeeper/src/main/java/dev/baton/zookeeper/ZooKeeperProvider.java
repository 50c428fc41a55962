package dev.baton.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreProvider;
import dev.baton.support.Names;
import dev.baton.support.StoreUri;
import dev.baton.support.Threads;
import dev.baton.zookeeper.internal.ClientVersion;
import dev.baton.zookeeper.internal.ZooKeeperStore;
import java.util.List;
import java.util.Set;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.retry.RetryOneTime;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.common.PathUtils;
import org.apache.zookeeper.data.ACL;

/** Serves {@code zookeeper://[user:password@]host[:port],...[/path]}. It is public only for the service loader. */
public final class ZooKeeperProvider implements StoreProvider {
    private static final int DEFAULT_PORT = 2181;

    @Override
    public Set<String> schemes() {
        return Set.of("zookeeper");
    }

    @Override
    public StoreFactory at(String text) {
        StoreUri uri = StoreUri.parse(text, DEFAULT_PORT, Set.of());
        if (uri.fragment() != null) {
            throw new IllegalArgumentException("A ZooKeeper URI takes nothing after a #");
        }
        if ((uri.user() == null) != (uri.password() == null)) {
            throw new IllegalArgumentException("Digest authentication needs both parts of user:password");
        }
        checkPath(uri.path());
        return context -> {
            ClientVersion.check();
            CuratorFramework curator = client(uri, context);
            curator.start();
            return ZooKeeperStore.open(curator, true, uri.path(), context);
        };
    }

    private static void checkPath(String path) {
        if ((path + "/").startsWith("/zookeeper/")) {
            throw new IllegalArgumentException("The path /zookeeper is reserved for the server: choose another");
        }
        try {
            PathUtils.validatePath(path + "/baton");
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(Names.quote(path) + " is not a valid ZooKeeper path", e);
        }
    }

    private static CuratorFramework client(StoreUri uri, StoreContext context) {
        CuratorFrameworkFactory.Builder builder = CuratorFrameworkFactory.builder()
                .connectString(uri.addresses().stream().map(Object::toString).collect(joining(",")))
                // Only about half of a session timeout can be relied on in an ensemble: see SessionExpiry.
                .sessionTimeoutMs((int) context.lease().multipliedBy(2).toMillis())
                .connectionTimeoutMs((int) context.lease().toMillis())
                .retryPolicy(new RetryOneTime(0))
                // The addresses that servers advertise need not be the ones that this client can reach.
                .ensembleTracker(false)
                .threadFactory(Threads.daemons("curator"));
        if (uri.user() != null) {
            builder.authorization("digest", (uri.user() + ":" + uri.password()).getBytes(UTF_8))
                    .aclProvider(new CreatorOnly());
        }
        return builder.build();
    }

    private static final class CreatorOnly implements ACLProvider {
        @Override
        public List<ACL> getDefaultAcl() {
            return ZooDefs.Ids.CREATOR_ALL_ACL;
        }

        @Override
        public List<ACL> getAclForPath(String path) {
            return getDefaultAcl();
        }
    }
}
