package dev.baton.zookeeper;

import dev.baton.zookeeper.internal.client.Znodes;
import dev.baton.zookeeper.internal.format.Layout;
import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Each test has a server in this JVM, so that it can set the server's clock and reach into its data. */
abstract class OnEmbeddedServer {
    final Layout layout = new Layout("/baton/default");

    @TempDir
    File data;

    ZooKeeperServer server;
    ServerCnxnFactory listener;
    volatile Duration clockAhead = Duration.ZERO;

    /** How many znodes and listings were asked for in requests with several reads. */
    final AtomicInteger reads = new AtomicInteger();

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    @BeforeEach
    void startServer() throws Exception {
        server = new ZooKeeperServer(data, data, 2000) {
            @Override
            public DataTree.ProcessTxnResult processTxn(Request request) {
                if (request.type == ZooDefs.OpCode.multiRead) {
                    reads.addAndGet(request.readRequestRecordNoException(MultiOperationRecord::new)
                            .size());
                }
                if (request.getHdr() != null) {
                    request.getHdr().setTime(request.getHdr().getTime() + clockAhead.toMillis());
                    request.setTxnDigest(null);
                }
                return super.processTxn(request);
            }
        };
        closeLater(server.getTxnLogFactory()::close);
        listener = ServerCnxnFactory.createFactory(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        listener.startup(server);
        closeLater(listener::shutdown);
        tree().createNode("/established", Znodes.EMPTY, ZooDefs.Ids.OPEN_ACL_UNSAFE, 0, -1, 0, 1);
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    TestStore open() {
        return closeLater(new TestStore("zookeeper://" + address()));
    }

    DataTree tree() {
        return server.getZKDatabase().getDataTree();
    }

    /** Adds a persistent znode without a transaction, which is quick enough for thousands. */
    void plant(String path, byte[] content) throws KeeperException {
        long now = System.currentTimeMillis() + clockAhead.toMillis();
        tree().createNode(path, content, ZooDefs.Ids.OPEN_ACL_UNSAFE, 0, -1, server.getZxid(), now);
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
