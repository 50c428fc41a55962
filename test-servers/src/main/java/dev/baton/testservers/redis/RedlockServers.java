package dev.baton.testservers.redis;

import dev.baton.testkit.servers.Server;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.Program;
import java.util.List;
import java.util.stream.Stream;

/** Redis servers that know nothing of each other. */
public final class RedlockServers implements Topology {
    private final List<RedisServer> servers;

    private RedlockServers(List<RedisServer> servers) {
        this.servers = servers;
    }

    public static RedlockServers start(int count, String... arguments) {
        List<RedisServer> servers = Stream.generate(() -> new RedisServer(Program.REDIS, List.of(arguments)))
                .limit(count)
                .toList();
        Server.startAll(servers);
        return new RedlockServers(servers);
    }

    @Override
    public String uri() {
        return "redlock://" + servers.get(0).credentials() + Server.addresses(servers);
    }

    @Override
    public List<RedisServer> servers() {
        return servers;
    }
}
