package dev.baton.zookeeper;

import static dev.baton.zookeeper.TestStore.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.zookeeper.internal.format.ClaimName;
import dev.baton.zookeeper.internal.format.Layout;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.server.DataNode;
import org.junit.jupiter.api.Test;

/** A name that is never free uses up its directory's counter within weeks. The server runs in this JVM to get there sooner. */
class SequenceOverflowTest extends OnEmbeddedServer {

    @Test
    void claimsKeepTheirOrderWhenTheCounterRunsOut() {
        String uri = "zookeeper://" + address();
        try (TestStore even = new TestStore(uri);
                TestStore odd = new TestStore(uri)) {
            List<Claim> claims = new ArrayList<>(List.of(even.exclusive("x")));
            even.claim(claims.get(0));
            DataNode directory = server.getZKDatabase().getNode(new Layout("/baton/default").queue("x"));
            synchronized (directory) {
                directory.stat.setCversion(Integer.MAX_VALUE - 2);
            }
            List<TestStore> turns = List.of(even, odd);
            for (int i = 1; i < 9; i++) {
                claims.add(turns.get(i % 2).exclusive("x"));
                assertThat(turns.get(i % 2).claim(claims.get(i))).isInstanceOf(Answer.Waiting.class);
            }
            assertThat(directory.getChildren())
                    .filteredOn(name -> ClaimName.of(name).overflowed())
                    .hasSize(6);

            for (int i = 1; i < 9; i++) {
                TestStore next = turns.get(i % 2);
                String id = claims.get(i).id();
                assertThat(next.renew(claims.get(i))).isInstanceOf(Answer.Waiting.class);
                turns.get((i - 1) % 2).release(claims.get(i - 1));
                eventually(() -> assertThat(next.notices).containsKey(id));
            }
            even.release(claims.get(8));
        }
    }

    @Test
    void numbersThatHaveTurnedNegativeComeLastInTheOrderOfTheirTransactions() {
        assertThat(List.of(
                        place("2147483646", 9),
                        place("-2147483647", 10),
                        place("-2147483648", 11),
                        place("2147483647", 12)))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    private static long place(String sequence, long czxid) {
        return ClaimName.of("0a-1_1_1_1_" + sequence).position(czxid);
    }
}
