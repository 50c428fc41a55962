package dev.baton.torture.faults;

import dev.baton.testkit.Link;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisGroup;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** What can happen to a Redis primary that has replicas, under Sentinel or in a cluster. */
final class FailoverFaults {
    private final RedisGroup group;
    private final Function<Round, RedisServer> choosePrimary;
    private final Consumer<RedisServer> awaitSuccessor;

    private FailoverFaults(
            RedisGroup group, Function<Round, RedisServer> choosePrimary, Consumer<RedisServer> awaitSuccessor) {
        this.group = group;
        this.choosePrimary = choosePrimary;
        this.awaitSuccessor = awaitSuccessor;
    }

    static List<Fault> sentinel(RedisSentinel group) {
        List<Fault> faults = new FailoverFaults(group, round -> group.primary(), group::awaitPrimaryOtherThan).common();
        faults.add(Fault.of("manual-failover", round -> group.failover()));
        faults.add(Fault.of("kill-sentinel", round -> round.kill(round.any(group.sentinels()))));
        return faults;
    }

    static List<Fault> cluster(RedisCluster cluster) {
        FailoverFaults shards = new FailoverFaults(
                cluster,
                round -> round.any(cluster.primaries()),
                old -> cluster.replicasOf(old).forEach(RedisServer::awaitPromotion));
        List<Fault> faults = shards.common();
        faults.add(Fault.of("failover-and-back", round -> {
            RedisServer primary = shards.primary(round);
            cluster.failover(cluster.replicasOf(primary).get(0));
            cluster.awaitHealthy();
            cluster.failover(primary);
        }));
        faults.add(Fault.of("move-slots", round -> {
            List<RedisServer> primaries = round.shuffled(cluster.primaries());
            for (String key : busiestKeys(primaries.get(0))) {
                cluster.moveSlot(cluster.slotOf(key), primaries.get(1));
            }
        }));
        return faults;
    }

    /** Most keys hold only a marker. Those with claims in them are the largest. */
    private static List<String> busiestKeys(RedisServer node) {
        record Sized(String key, long bytes) {}
        return node.values("KEYS", "*").stream()
                .map(key -> new Sized(key, node.call("DUMP", key).length()))
                .sorted((one, other) -> Long.compare(other.bytes(), one.bytes()))
                .limit(4)
                .map(Sized::key)
                .toList();
    }

    private List<Fault> common() {
        return new ArrayList<>(List.of(
                Fault.of("kill-primary-with-replication-stalled", this::killUnreplicated)
                        .after(round -> round.disrupt(group.replicationFrom(primary(round)), Link::stall)),
                Fault.of("kill-primary-with-replication-closed", this::killUnreplicated)
                        .after(round -> round.disrupt(group.replicationFrom(primary(round)), Link::refuse)),
                Fault.of("isolate-primary-with-holder", this::isolateWithVictim).alone(),
                Fault.of("isolate-primary-from-peers", this::isolate).alone(),
                Fault.of("freeze-primary", round -> round.freeze(primary(round))),
                Fault.of("restart-primary-empty", round -> primary(round).restartEmpty())));
    }

    private RedisServer primary(Round round) {
        return round.target(RedisServer.class, () -> choosePrimary.apply(round));
    }

    private void killUnreplicated(Round round) {
        RedisServer primary = primary(round);
        round.kill(primary);
        group.replicationFrom(primary).cut();
        awaitSuccessor.accept(primary);
    }

    /** The old primary goes on answering every client that stays with it. */
    private void isolate(Round round) {
        round.disrupt(group.peersOf(primary(round)), Link::stall);
        awaitSuccessor.accept(primary(round));
    }

    /** The victim is left with the old primary alone, so that nobody can tell it of the failover. */
    private void isolateWithVictim(Round round) {
        round.confineVictimTo(primary(round), group, Link::stall);
        isolate(round);
    }
}
