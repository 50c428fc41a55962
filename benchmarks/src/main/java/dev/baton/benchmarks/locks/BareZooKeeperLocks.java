package dev.baton.benchmarks.locks;

import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** One znode created and deleted: two writes with no queue, lease or waiting, and so only for one thread. */
public final class BareZooKeeperLocks implements Locks {
    private final CuratorFramework curator;

    public BareZooKeeperLocks(String uri) {
        curator = CuratorLocks.start(uri);
    }

    @Override
    public void hold(Mode mode, String name, Body body) throws Exception {
        ZooKeeper zooKeeper = curator.getZookeeperClient().getZooKeeper();
        String path = zooKeeper.create("/" + name, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
        try {
            body.run();
        } finally {
            zooKeeper.delete(path, -1);
        }
    }

    @Override
    public void close() {
        curator.close();
    }
}
