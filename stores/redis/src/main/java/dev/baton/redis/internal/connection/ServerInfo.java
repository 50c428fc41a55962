package dev.baton.redis.internal.connection;

import static java.util.stream.Collectors.toMap;

import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What a server says about itself in {@code INFO}, and whether locks are safe on it. */
public record ServerInfo(String server, Map<String, String> fields) {

    /** A server that hides {@code INFO} has no fields. The script then says whether it can do without. */
    public static CompletableFuture<ServerInfo> read(Endpoint server, Connection connection) {
        return connection.send(redis -> redis.info()).handle((info, error) -> {
            if (error != null && !Errors.reply(error).matches("(?s)(NOPERM|ERR unknown command).*")) {
                throw Errors.explain(server, error);
            }
            return parse(server, error == null ? info : "");
        });
    }

    private static ServerInfo parse(Endpoint server, String info) {
        return new ServerInfo(
                server.toString(),
                info.lines()
                        .map(line -> line.split(":", 2))
                        .filter(sides -> sides.length == 2)
                        .collect(toMap(sides -> sides[0], sides -> sides[1], (first, second) -> first)));
    }

    public String get(String field) {
        return fields.getOrDefault(field, "");
    }

    /** Checks what must hold for any server that keeps locks. */
    public List<Finding> findings() {
        return List.of(version(), eviction());
    }

    public void requireSafe() {
        findings().forEach(ServerInfo::require);
    }

    /** Checks that the server is a primary outside any cluster, as a {@code redis://} address requires. */
    public Finding role() {
        if (get("redis_mode").equals("sentinel") || get("server_mode").equals("sentinel")) {
            return Finding.error("role", server + " is a Sentinel", "Connect with redis-sentinel://host:port#primary");
        } else if (get("cluster_enabled").equals("1")) {
            return Finding.error("role", server + " is a node of a Redis Cluster", "Connect with redis-cluster://");
        } else if (isReplica()) {
            return Finding.error(
                    "role",
                    server + " is a read-only replica of " + get("master_host") + ":" + get("master_port"),
                    "Give the address of the primary");
        }
        return Finding.ok("role", server + " is a primary");
    }

    public boolean isReplica() {
        return get("role").equals("slave");
    }

    private Finding version() {
        if (fields.containsKey("garnet_version")) {
            String detail = server
                    + " runs Garnet, whose scripts are not atomic by default and whose replication id does not change";
            return Finding.error("version", detail, "Use Redis or Valkey");
        }
        String valkey = get("valkey_version");
        String detail = server + " runs " + (valkey.isEmpty() ? "Redis " + get("redis_version") : "Valkey " + valkey);
        return get("redis_version").matches("([0-5]|6\\.0)\\..*")
                ? Finding.error("version", detail, "Baton needs Redis 6.2 or later, or Valkey")
                : Finding.ok("version", detail);
    }

    private Finding eviction() {
        String policy = get("maxmemory_policy");
        if (policy.matches("noeviction|volatile-.*") || get("maxmemory").equals("0")) {
            return Finding.ok("eviction", server + " never evicts a lock (maxmemory-policy " + policy + ")");
        }
        return Finding.warning(
                "eviction",
                server + " may evict all locks, latches and ticks at once (maxmemory-policy "
                        + (policy.isEmpty() ? "unknown" : policy)
                        + "). The guard covers that as it covers a flush: holds are lost, and grants pause",
                "Set maxmemory-policy to noeviction or to a volatile-* policy");
    }

    /** Throws if the finding is an error. */
    public static void require(Finding finding) {
        if (finding.severity() == Finding.Severity.ERROR) {
            throw new StoreSetupException(finding.detail() + ". " + finding.advice());
        }
    }
}
