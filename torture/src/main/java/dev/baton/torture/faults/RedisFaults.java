package dev.baton.torture.faults;

import dev.baton.testservers.redis.RedisServer;
import java.util.List;

/** What can happen to Redis servers that have no replicas. */
final class RedisFaults {
    private RedisFaults() {}

    static List<Fault> single(RedisServer server) {
        return List.of(
                Fault.of("restart-empty", round -> server.restartEmpty()),
                Fault.of("restart-from-snapshot", round -> server.restart()).after(round -> {
                    server.call("SAVE");
                    round.pause(0.2);
                }),
                Fault.of("flush", round -> server.call("FLUSHALL")),
                Fault.of("flush-twice", round -> {
                    server.call("FLUSHALL");
                    round.pause(0.5);
                    server.call("FLUSHALL");
                }),
                Fault.of("flush-scripts", round -> server.call("SCRIPT", "FLUSH")),
                Fault.of("kill-server", round -> round.kill(server)),
                Fault.of("freeze-server", round -> round.freeze(server)));
    }

    static List<Fault> redlock(List<RedisServer> servers) {
        return List.of(
                Fault.of("kill-two", round -> some(round, servers, 2).forEach(round::kill)),
                Fault.of("freeze-two", round -> some(round, servers, 2).forEach(round::freeze)),
                Fault.of("freeze-majority", round -> some(round, servers, 3).forEach(round::freeze)),
                Fault.of("restart-one-empty", round -> round.any(servers).restartEmpty()),
                Fault.of(
                        "restart-majority-empty",
                        round -> some(round, servers, 3).forEach(RedisServer::restartEmpty)),
                // The victim holds on a bare majority, of which one then forgets.
                Fault.of("restart-one-of-bare-majority", round -> servers.get(2).restartEmpty())
                        .after(round -> servers.subList(0, 2)
                                .forEach(server ->
                                        round.disrupt(round.victim.route().to(server), link -> link.refuse()))));
    }

    private static List<RedisServer> some(Round round, List<RedisServer> servers, int count) {
        return round.shuffled(servers).subList(0, count);
    }
}
