package dev.baton.benchmarks.locks;

import java.net.URI;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessLock;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.framework.recipes.locks.InterProcessReadWriteLock;
import org.apache.curator.framework.recipes.locks.InterProcessSemaphoreV2;
import org.apache.curator.framework.recipes.locks.Lease;
import org.apache.curator.retry.ExponentialBackoffRetry;

/** Curator's recipes. Its mutex is also its fair lock. */
public final class CuratorLocks implements Locks {
    private final CuratorFramework curator;

    public CuratorLocks(String uri) {
        curator = start(uri);
    }

    static CuratorFramework start(String uri) {
        CuratorFramework client =
                CuratorFrameworkFactory.newClient(URI.create(uri).getAuthority(), new ExponentialBackoffRetry(1000, 3));
        client.start();
        return client;
    }

    @Override
    public void hold(Mode mode, String name, Body body) throws Exception {
        String path = "/curator/" + name;
        switch (mode) {
            case EXCLUSIVE, FAIR -> under(new InterProcessMutex(curator, path), body);
            case READ -> under(new InterProcessReadWriteLock(curator, path).readLock(), body);
            case WRITE -> under(new InterProcessReadWriteLock(curator, path).writeLock(), body);
            case PERMIT -> {
                try (Lease permit = new InterProcessSemaphoreV2(curator, path, PERMITS).acquire()) {
                    body.run();
                }
            }
        }
    }

    private static void under(InterProcessLock lock, Runnable body) throws Exception {
        lock.acquire();
        try {
            body.run();
        } finally {
            lock.release();
        }
    }

    @Override
    public void close() {
        curator.close();
    }
}
