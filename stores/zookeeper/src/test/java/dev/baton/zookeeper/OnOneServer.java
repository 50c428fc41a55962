package dev.baton.zookeeper;

import dev.baton.testkit.FaultProxy;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import dev.baton.zookeeper.internal.format.Layout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Tests that share one server, which ends with the JVM. Each has a path of its own. */
@Timeout(120)
@Execution(ExecutionMode.CONCURRENT)
abstract class OnOneServer {
    /** The server never reaps containers, so a directory that goes was deleted by a client. */
    static final ZooKeeperServer SERVER =
            ZooKeeperServer.start(ZooKeeperServer.NO_FSYNC, "-Dznode.container.checkIntervalMs=86400000");

    private static final CuratorFramework OBSERVER = client(SERVER.address()).build();

    static {
        OBSERVER.start();
    }

    final String path = "/" + UUID.randomUUID();
    final String uri = SERVER.uri() + path;
    final Layout layout = new Layout(path + "/baton/default");

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    /** Returns a client with Curator's defaults, which include a session timeout of 60 s. */
    static CuratorFrameworkFactory.Builder client(String address) {
        return CuratorFrameworkFactory.builder().connectString(address).retryPolicy(new RetryOneTime(0));
    }

    static CuratorFramework observer() {
        return OBSERVER;
    }

    /** Returns an application's client that sees this test's path as its namespace. */
    CuratorFramework start(CuratorFrameworkFactory.Builder builder) {
        CuratorFramework curator =
                closeLater(builder.namespace(path.substring(1)).build());
        curator.start();
        return curator;
    }

    FaultProxy proxy() {
        return closeLater(FaultProxy.to(SERVER.port()));
    }

    static String address(FaultProxy proxy) {
        return "127.0.0.1:" + proxy.port();
    }

    TestStore open() {
        return closeLater(new TestStore(uri));
    }

    List<String> tree() throws Exception {
        List<String> all = new ArrayList<>();
        for (List<String> level = List.of(path); !level.isEmpty(); ) {
            all.addAll(level);
            List<OpResult> listings = OBSERVER.getZookeeperClient()
                    .getZooKeeper()
                    .multi(level.stream().map(Op::getChildren).toList());
            List<String> next = new ArrayList<>();
            for (int i = 0; i < level.size(); i++) {
                String parent = level.get(i);
                if (listings.get(i) instanceof OpResult.GetChildrenResult listing) {
                    listing.getChildren().forEach(child -> next.add(parent + "/" + child));
                }
            }
            level = next;
        }
        return all;
    }

    /** Returns the znodes that are not part of an empty namespace. */
    List<String> inUse() throws Exception {
        List<String> skeleton = layout.skeleton();
        return tree().stream()
                .filter(node -> node.startsWith(layout.root() + "/") && !skeleton.contains(node))
                .toList();
    }

    List<String> queues() throws Exception {
        return inUse().stream().filter(node -> node.startsWith(layout.queues())).toList();
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        resources.push(resource);
        return resource;
    }

    @AfterEach
    void closeResources() throws Exception {
        for (AutoCloseable resource : resources) {
            resource.close();
        }
    }
}
