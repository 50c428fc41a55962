package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StaleTokenException;
import dev.baton.testkit.Child;
import dev.baton.testkit.ChildJvm;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedisFenceTest extends RedisTestBase {
    private final RedisServer server = own(RedisServer.start());
    private final RedisFence fence =
            RedisFence.on(own(RedisClient.create(server.uri())).connect());
    /** The holds come from another store than the data's. */
    private final Baton baton = connect("mem:" + server.port());

    private Hold formerHold(String name) {
        try (Hold hold = hold(baton, name)) {
            return hold;
        }
    }

    @Test
    void aHolderThatIsFrozenPastItsLeaseHasItsWriteRefused() {
        String uri = Uris.with(server.uri(), NO_GUARD);
        server.call("SET", NAME, "100");
        Child frozen = own(ChildJvm.start(HolderProcess.class, uri, "PT2S"));
        frozen.awaitLine("holding ");
        frozen.freeze();

        try (Hold hold = hold(connect(uri), NAME)) {
            fence.set(hold, NAME, String.valueOf(Integer.parseInt(fence.get(hold, NAME)) - 5));
        }
        frozen.send("write");
        frozen.thaw();

        assertThat(frozen.awaitLine("outcome")).contains("refused");
        assertThat(server.call("GET", NAME)).isEqualTo("95");
    }

    @Test
    void aSuccessorsReadShutsTheOldHolderOutOfEveryKey() {
        Hold old = formerHold(NAME);
        fence.set(old, "left", "1");

        assertThat(fence.get(formerHold(NAME), "absent")).isNull();

        assertThatThrownBy(() -> fence.get(old, "left")).isInstanceOf(StaleTokenException.class);
        assertThatThrownBy(() -> fence.set(old, "left", "0")).isInstanceOf(StaleTokenException.class);
        assertThatThrownBy(() -> fence.delete(old, "left")).isInstanceOf(StaleTokenException.class);
        assertThat(server.call("GET", "left")).isEqualTo("1");
    }

    @Test
    void tokensThatNoDoubleTellsApartAreComparedExactly() {
        Hold hold = hold(connect(server.uri(), NO_GUARD), NAME);
        server.call("HSET", "baton:fence", NAME, String.valueOf(hold.token() + 1));
        assertThatThrownBy(() -> fence.delete(hold, "left")).isInstanceOf(StaleTokenException.class);

        server.call("HSET", "baton:fence", NAME, "9");
        fence.delete(hold, "left");
        assertThat(server.call("HGET", "baton:fence", NAME)).isEqualTo(String.valueOf(hold.token()));
    }

    @Test
    void aMultiLockIsRefusedForAnyOfItsNamesAndThenRecordsNone() throws InterruptedException {
        Hold both = baton.multiLock("a", "b").acquire(LONG_WAIT);
        both.close();
        fence.get(formerHold("b"), "left");

        assertThatThrownBy(() -> fence.set(both, "left", "0")).isInstanceOf(StaleTokenException.class);
        assertThat(server.values("HKEYS", "baton:fence")).containsExactly("b");
    }

    @Test
    void aSharedHoldCannotPass() throws InterruptedException {
        try (Hold reading = baton.readWriteLock(NAME).readLock().acquire(LONG_WAIT)) {
            assertThatThrownBy(() -> fence.get(reading, "left")).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void inAClusterAnyKeyCanBeFenced() {
        RedisCluster cluster = own(RedisCluster.start());
        RedisFence sharded = RedisFence.on(
                own(RedisClusterClient.create(cluster.nodes().get(0).uri())).connect());
        Hold old = formerHold(NAME);
        Hold next = formerHold(NAME);

        for (String key : List.of("plain", "{tag}ged", "{}", "a}b{", "größe")) {
            sharded.set(next, key, key);
            assertThatThrownBy(() -> sharded.set(old, key, "stale")).isInstanceOf(StaleTokenException.class);
            assertThat(sharded.get(next, key)).isEqualTo(key);
        }
    }
}
