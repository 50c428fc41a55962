package dev.baton.torture.faults;

import dev.baton.testkit.Link;
import dev.baton.testkit.servers.Server;
import dev.baton.testservers.sql.ReplicatedSql;
import dev.baton.testservers.sql.SqlServer;
import dev.baton.testservers.zookeeper.ZooKeeperEnsemble;
import dev.baton.testservers.zookeeper.ZooKeeperServer;
import java.util.List;
import java.util.function.Function;

/** What can happen to the servers of stores other than Redis. */
final class ServerFaults {
    private ServerFaults() {}

    static List<Fault> sql(SqlServer server) {
        return List.of(
                Fault.of("restart-server", round -> server.restart()),
                Fault.of("kill-server", round -> round.kill(server)),
                Fault.of("freeze-server", round -> round.freeze(server)));
    }

    static List<Fault> replicatedSql(ReplicatedSql pair) {
        return List.of(
                Fault.of("failover-with-replication-stalled", round -> failOver(pair, round))
                        .after(round -> pair.stallReplication()),
                Fault.of("failover", round -> failOver(pair, round)),
                Fault.of("restart-primary", round -> pair.primary().restart()),
                Fault.of("freeze-primary", round -> round.freeze(pair.primary())));
    }

    private static void failOver(ReplicatedSql pair, Round round) {
        pair.primary().kill();
        pair.promoteReplica();
        round.onHeal(pair::rejoin);
    }

    static List<Fault> zooKeeper(ZooKeeperEnsemble ensemble) {
        return List.of(
                Fault.of("kill-leader", round -> round.kill(ensemble.leader())),
                Fault.of("freeze-leader", round -> round.freeze(ensemble.leader())),
                Fault.of("kill-any", round -> round.kill(round.any(ensemble.servers()))),
                Fault.of("freeze-any", round -> round.freeze(round.any(ensemble.servers()))),
                isolateWithVictim("isolate-leader-with-holder", ensemble, round -> ensemble.leader()),
                isolateWithVictim("isolate-any-with-holder", ensemble, round -> round.any(ensemble.servers())),
                Fault.of("lose-quorum", round -> {
                    List<? extends Server> order = round.shuffled(ensemble.servers());
                    round.kill(order.get(0));
                    round.freeze(order.get(1));
                }));
    }

    /** Drives the victim to one member, and then cuts that off from the others. For a while it goes on answering reads. */
    private static Fault isolateWithVictim(
            String name, ZooKeeperEnsemble ensemble, Function<Round, ZooKeeperServer> choose) {
        Function<Round, ZooKeeperServer> member =
                round -> round.target(ZooKeeperServer.class, () -> choose.apply(round));
        return Fault.of(name, round -> round.disrupt(ensemble.peersOf(member.apply(round)), Link::stall))
                .after(round -> {
                    round.confineVictimTo(member.apply(round), ensemble, Link::refuse);
                    round.pause(0.5);
                })
                .alone();
    }
}
