package dev.baton.torture.faults;

import dev.baton.testkit.Link;
import dev.baton.testkit.servers.Server;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.records.KubernetesApiServer;
import dev.baton.testservers.sql.ReplicatedSql;
import dev.baton.testservers.sql.SqlServer;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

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

    /** Faults for three servers that elect a leader. {@code peersOf} gives the network between one and the others. */
    static List<Fault> quorum(Topology cluster, Supplier<Server> leader, Function<Server, Link> peersOf) {
        return List.of(
                Fault.of("kill-leader", round -> round.kill(leader.get())),
                Fault.of("freeze-leader", round -> round.freeze(leader.get())),
                Fault.of("kill-any", round -> round.kill(round.any(cluster.servers()))),
                Fault.of("freeze-any", round -> round.freeze(round.any(cluster.servers()))),
                isolateWithVictim("isolate-leader-with-holder", cluster, peersOf, round -> leader.get()),
                isolateWithVictim("isolate-any-with-holder", cluster, peersOf, round -> round.any(cluster.servers())),
                Fault.of("lose-quorum", round -> {
                    List<? extends Server> order = round.shuffled(cluster.servers());
                    round.kill(order.get(0));
                    round.freeze(order.get(1));
                }));
    }

    /** Clients reach only the API server. The leader is that of the etcd behind it. */
    static List<Fault> kubernetes(KubernetesApiServer api) {
        return List.of(
                Fault.of("kill-leader", round -> round.kill(api.leader())),
                Fault.of("freeze-leader", round -> round.freeze(api.leader())),
                Fault.of("isolate-leader", round -> round.disrupt(api.peersOf(api.leader()), Link::stall)),
                Fault.of("kill-api-server", round -> round.kill(api)),
                Fault.of("freeze-api-server", round -> round.freeze(api)));
    }

    /** Limits the victim to one member, and then cuts that off from the others. For a while it goes on answering reads. */
    private static Fault isolateWithVictim(
            String name, Topology cluster, Function<Server, Link> peersOf, Function<Round, Server> choose) {
        Function<Round, Server> member = round -> round.target(Server.class, () -> choose.apply(round));
        return Fault.of(name, round -> round.disrupt(peersOf.apply(member.apply(round)), Link::stall))
                .after(round -> {
                    round.confineVictimTo(member.apply(round), cluster, Link::refuse);
                    round.pause(0.5);
                })
                .alone();
    }
}
