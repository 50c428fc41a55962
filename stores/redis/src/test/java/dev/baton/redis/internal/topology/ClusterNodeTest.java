package dev.baton.redis.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.support.StoreUri.Address;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterNodeTest {
    private static final Address SEED = new Address("seed", 6379);

    @Test
    void aNodeThatRestartedElsewhereIsWhereItsPeersSeeIt() {
        List<ClusterNode> own = ClusterNode.parseAll("""
                x 192.0.2.1:6379@16379 myself,master - 0 0 1 connected 0-8191
                y 192.0.2.2:6379@16379 master - 0 0 2 connected 8192-16383""", SEED);
        List<ClusterNode> peers = ClusterNode.parseAll("""
                x 192.0.2.9:6379@16379 master - 0 0 1 connected 0-8191
                y 192.0.2.2:6379@16379 myself,master - 0 0 2 connected 8192-16383""", SEED);

        assertThat(ClusterNode.atTheirPeersAddresses(List.of(own, peers)))
                .hasSize(2)
                .allSatisfy(view -> assertThat(view)
                        .extracting(node -> node.address().host())
                        .containsExactly("192.0.2.9", "192.0.2.2"));
    }
}
