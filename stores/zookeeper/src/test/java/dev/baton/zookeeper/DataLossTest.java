package dev.baton.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.testkit.FaultProxy;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Holders from before a loss of data are told before anyone else enters, and the clients go on by themselves. */
class DataLossTest extends OnOneServer {
    private static final Duration WAIT = Duration.ofSeconds(60);

    @Test
    void aNewClientOfAServerThatRestartedEmptyEntersOnlyAfterTheHolderIsTold() throws InterruptedException {
        ZooKeeperServer server = closeLater(ZooKeeperServer.start(ZooKeeperServer.NO_FSYNC));
        FaultProxy proxy = closeLater(FaultProxy.to(server.port()));
        Duration lease = Duration.ofSeconds(15);
        Hold hold = connect("zookeeper://" + address(proxy), lease).lock("x").acquire(WAIT);

        proxy.refuse();
        server.restartEmpty();

        try (Hold next = connect(server.uri(), lease).lock("x").acquire(WAIT)) {
            assertThat(hold.isValid()).isFalse();
            assertThat(next.isValid()).isTrue();
        }
    }

    @Test
    void clientsSetUpADeletedNamespaceAgainAfterALease() throws Exception {
        Duration lease = Duration.ofSeconds(4);
        Baton holder = connect(uri, lease);
        Baton other = connect(uri, lease);
        Hold hold = holder.lock("x").acquire(WAIT);

        observer().delete().deletingChildrenIfNeeded().forPath(path);

        try (Hold next = other.lock("x").acquire(WAIT)) {
            assertThat(hold.isValid()).isFalse();
            assertThat(next.token()).isGreaterThan(hold.token());
        }
        holder.lock("y").acquire(WAIT).close();
    }

    private Baton connect(String address, Duration lease) {
        return closeLater(Baton.builder()
                .store(address)
                .lease(lease)
                .requestTimeout(Duration.ofSeconds(10))
                .connect());
    }
}
