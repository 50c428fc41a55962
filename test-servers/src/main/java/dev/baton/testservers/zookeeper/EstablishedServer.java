package dev.baton.testservers.zookeeper;

import java.io.File;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;

/**
 * Runs a new server whose data holds one old znode. On a server without old data, Baton would wait for a lease before it
 * sets up a namespace, in case the server has just lost its data.
 */
final class EstablishedServer {
    private EstablishedServer() {}

    /** Takes the configuration file and the empty data directory. */
    public static void main(String[] arguments) throws Exception {
        DataTree tree = new DataTree();
        tree.createNode("/established", new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, 0, -1, 0, 1);
        File data = new File(arguments[1]);
        FileTxnSnapLog files = new FileTxnSnapLog(data, data);
        files.save(tree, new ConcurrentHashMap<>(), false);
        files.close();
        QuorumPeerMain.main(new String[] {arguments[0]});
    }
}
