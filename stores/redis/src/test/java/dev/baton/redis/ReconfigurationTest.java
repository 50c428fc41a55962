package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.baton.Baton;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Inspector;
import dev.baton.redis.internal.script.Script;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Route;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisGroup;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.RedisSetup;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What operators do to a Sentinel group or a cluster while it is in use. */
@Execution(CONCURRENT)
class ReconfigurationTest extends RedisTestBase {
    private Contention contend(RedisGroup group) {
        Contention contention = own(
                new Contention(NAME, List.of(connect(group.uri(), SHORT_GUARD), connect(group.uri(), SHORT_GUARD))));
        contention.awaitProgress();
        return contention;
    }

    @ParameterizedTest
    @EnumSource
    void aManualFailoverAndBackAgain(Replicated kind) {
        RedisGroup group = own(kind.start(RedisSetup.steady()));
        Contention contention = contend(group);
        RedisServer first = Replicated.primaryOf(group, NAME);

        Replicated.swapRoles(group, NAME);
        contention.awaitProgress();
        Replicated.swapRoles(group, NAME);
        contention.awaitProgress();

        assertThat(Replicated.primaryOf(group, NAME)).isEqualTo(first);
    }

    @Test
    void aCellThatIsWatchedAgainAtOnceLeavesNoSubscription() {
        RedisCluster cluster = own(RedisCluster.start());
        Cells cells = own(new BareClient(Uris.with(cluster.uri(), NO_GUARD)))
                .store
                .cells()
                .orElseThrow();
        Supplier<List<String>> subscriptions = () -> cluster.primaries().stream()
                .flatMap(primary -> primary.values("PUBSUB", "SHARDCHANNELS", "*latch*").stream())
                .toList();

        for (int i = 0; i < 20; i++) {
            cells.watch("latch:" + i, () -> {}).close();
            Cells.Watch again = cells.watch("latch:" + i, () -> {});
            join(cells.read("latch:" + i));
            again.close();
        }
        cells.watch("latch:kept", () -> {});

        eventually(
                () -> assertThat(subscriptions.get()).singleElement().asString().endsWith("latch:kept"));
    }

    @Test
    void aSlotMigratesUnderLoad() {
        RedisCluster cluster = own(RedisCluster.start());
        Contention contention = contend(cluster);

        for (RedisServer target : cluster.primaries()) {
            cluster.moveSlot(Replicated.slotOf(NAME), target);
            contention.awaitProgress();
        }
    }

    @Test
    void aClaimIsFollowedThroughEachStepOfAMigration() {
        RedisCluster cluster = own(RedisCluster.start());
        BareClient holder = own(new BareClient(Uris.with(cluster.uri(), NO_GUARD)));
        BareClient waiter = own(new BareClient(Uris.with(cluster.uri(), NO_GUARD)));
        Claim held = holder.exclusive(NAME);
        Claim waiting = waiter.exclusive(NAME);
        holder.claim(held);
        waiter.claim(waiting);
        Answer granted = holder.renew(held);
        String slot = String.valueOf(Replicated.slotOf(NAME));
        RedisServer source = Replicated.primaryOf(cluster, NAME);
        RedisServer target = cluster.primaries().stream()
                .filter(node -> !node.equals(source))
                .findAny()
                .orElseThrow();
        String key = source.call("CLUSTER", "GETKEYSINSLOT", slot, "1");

        target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", source.call("CLUSTER", "MYID"));
        source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", target.call("CLUSTER", "MYID"));
        assertThat(holder.renew(held)).isEqualTo(granted);
        source.call("MIGRATE", "127.0.0.1", String.valueOf(target.port()), key, "0", "60000");
        assertThat(holder.renew(held)).isEqualTo(granted);
        cluster.moveSlot(Replicated.slotOf(NAME), target);
        assertThat(holder.renew(held)).isEqualTo(granted);

        assertThat(waiter.renew(waiting)).isInstanceOf(Answer.Waiting.class);
        holder.release(held);
        eventually(() -> assertThat(waiter.notices).containsKey(waiting.id()));
    }

    @Test
    void locksSpreadOverAllShardsAndOneThatIsDownStopsNoOther() {
        RedisCluster cluster = own(RedisCluster.start());
        Baton before = connect(cluster.uri(), SHORT_GUARD);
        List<String> names = IntStream.range(0, 60).mapToObj(i -> "order:" + i).toList();
        RedisServer doomed = Replicated.primaryOf(cluster, NAME);
        List<String> elsewhere = names.stream()
                .filter(name -> !Replicated.primaryOf(cluster, name).equals(doomed))
                .toList();
        assertThat(names.stream()
                        .map(name -> Replicated.primaryOf(cluster, name))
                        .distinct())
                .hasSize(3);

        doomed.kill();

        for (Baton baton : List.of(before, connect(cluster.uri(), SHORT_GUARD))) {
            assertThatThrownBy(() -> baton.lock(NAME).tryLock()).isInstanceOf(StoreUnavailableException.class);
            elsewhere.forEach(name -> hold(baton, name).close());
        }
    }

    @Test
    void aHandOverIsNotSentToOtherShards() {
        RedisCluster cluster = own(RedisCluster.start());
        BareClient holder = own(new BareClient(Uris.with(cluster.uri(), NO_GUARD)));
        BareClient waiter = own(new BareClient(Uris.with(cluster.uri(), NO_GUARD)));
        Claim held = holder.exclusive(NAME);
        holder.claim(held);
        waiter.claim(waiter.exclusive(NAME));

        holder.release(held);

        eventually(() -> assertThat(waiter.notices).hasSize(1));
        cluster.nodes().forEach(node -> assertThat(node.call("CLUSTER", "INFO")).doesNotContain("publish"));
    }

    @Test
    void sentinelsThatTheUriLeavesOutAreFoundAndAMinorityIsNotBelieved() {
        RedisSentinel group = own(RedisSentinel.start());
        List<RedisServer> sentinels = group.sentinels();
        Baton baton = connect("redis-sentinel://" + sentinels.get(0).address() + "#primary", SHORT_GUARD);

        sentinels.get(0).kill();
        hold(baton, NAME).close();
        sentinels.get(1).kill();

        eventually(() -> assertThatThrownBy(() ->
                        baton.lock(NAME).tryAcquire(Duration.ZERO).orElseThrow().close())
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("No majority of the 3 Sentinels"));
    }

    @Test
    void aCellWriteDoesNotCountUntilTheSentinelsVouchForItsServer() {
        RedisSentinel group = own(RedisSentinel.start());
        Route route = own(group.route());
        Cells cells = own(new BareClient(Uris.with(route.uri(), NO_GUARD)))
                .store
                .cells()
                .orElseThrow();

        group.sentinels().forEach(sentinel -> route.to(sentinel).stall());
        var write = cells.compareAndSet("tick", null, "1", null);

        assertThat(join(cells.read("tick")).value()).isEqualTo("1");
        assertThat(write).isNotDone();
        route.heal();
        assertThat(join(write).value()).isEqualTo("1");
    }

    @Test
    void aSentinelThatHasForgottenTheOthersIsNoMajority() {
        RedisSentinel group = own(RedisSentinel.start());
        List<RedisServer> sentinels = group.sentinels();
        sentinels.get(1).kill();
        sentinels.get(2).kill();

        sentinels.get(0).call("SENTINEL", "RESET", RedisSentinel.NAME);

        assertThatThrownBy(() -> connect(group.uri(), NO_GUARD)).hasMessageContaining("No majority of the 3 Sentinels");
    }

    @Test
    void sentinelsThatMoveToOtherAddressesAreFoundAgain() {
        RedisSentinel group = own(RedisSentinel.start());
        List<RedisServer> sentinels = group.sentinels();
        String primaryPort = String.valueOf(group.primary().port());
        String uri = Uris.with("redis-sentinel://" + sentinels.get(0).address() + "#primary", NO_GUARD);
        Cells cells = own(new BareClient(uri)).store.cells().orElseThrow();

        for (RedisServer old : sentinels.subList(1, 3)) {
            String id = old.call("SENTINEL", "MYID");
            old.kill();
            own(RedisServer.start("--sentinel", "myid", id))
                    .call("SENTINEL", "MONITOR", RedisSentinel.NAME, Ports.HOST, primaryPort, "2");
        }
        eventually(() -> assertThat(sentinels.get(0).values("SENTINEL", "SENTINELS", RedisSentinel.NAME))
                .doesNotContain(
                        String.valueOf(sentinels.get(1).port()),
                        String.valueOf(sentinels.get(2).port())));

        // A cell's write counts only once a majority has been asked anew.
        assertThat(join(cells.compareAndSet("tick", null, "1", null)).value()).isEqualTo("1");
    }

    @Test
    void aSeedThatHasLeftTheClusterAndAnswersLastIsPassedOver() {
        RedisCluster cluster = own(RedisCluster.start());
        RedisServer former = own(RedisServer.start("--cluster-enabled", "yes", "--cluster-port", "" + Ports.reserve()));
        Route slow = own(former.route());
        slow.delay(Duration.ofMillis(4));

        // Connecting outlasts the guard time, and so needs more than the first confirmation.
        Baton baton =
                connect(cluster.uri() + "," + Ports.HOST + ":" + slow.to(former).port(), SHORT_GUARD);

        assertThat(hold(baton, NAME).isValid()).isTrue();
    }

    @Test
    @Execution(CONCURRENT)
    void connectingSweepsAwayAHolderThatDiedEarlier() throws InterruptedException {
        RedisSentinel group = own(RedisSentinel.start());
        String uri = Uris.with(group.uri(), SHORT_GUARD);
        try (BareClient dead = new BareClient(uri, Duration.ofSeconds(1))) {
            dead.claim(dead.exclusive(NAME));
        }
        try (Inspector looking = builder(uri).inspect()) {
            eventually(() -> assertThat(looking.show(NAME).lock().isFree()).isTrue());
        }
        Thread.sleep(1000); // More than a reply's way, by which the evidence lags.

        new BareClient(uri).close();

        assertThat(group.primary().call("HEXISTS", "baton:{default}", Script.NAME + NAME))
                .isEqualTo("0");
    }
}
