package dev.baton.benchmarks.locks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * etcd's own lock, through jetcd. etcd takes all callers with one lease for one owner, so each thread has a lease. It
 * outlasts the run, which spares this contender the cost of keeping it alive.
 */
public final class JetcdLocks implements Locks {
    private static final long LEASE_SECONDS = 3600;

    private final Client client;
    private final Map<Thread, Long> leases = new ConcurrentHashMap<>();

    public JetcdLocks(String uri) {
        client = Client.builder().endpoints(uri.replace("etcd://", "http://")).build();
    }

    @Override
    public void hold(Mode mode, String name, Body body) {
        long lease = leases.computeIfAbsent(
                Thread.currentThread(),
                thread -> client.getLeaseClient().grant(LEASE_SECONDS).join().getID());
        ByteSequence key = client.getLockClient()
                .lock(ByteSequence.from(name, UTF_8), lease)
                .join()
                .getKey();
        try {
            body.run();
        } finally {
            client.getLockClient().unlock(key).join();
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
