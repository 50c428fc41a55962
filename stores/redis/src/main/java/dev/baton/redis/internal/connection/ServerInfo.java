package dev.baton.redis.internal.connection;

import static java.util.stream.Collectors.toMap;

import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import java.util.List;
import java.util.Map;

/** What a server says about itself in {@code INFO}, and whether locks are safe on it. */
public record ServerInfo(String server, Map<String, String> fields) {

    public static ServerInfo parse(Object server, String info) {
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
        String valkey = get("valkey_version");
        String detail = server + " runs " + (valkey.isEmpty() ? "Redis " + get("redis_version") : "Valkey " + valkey);
        return get("redis_version").matches("([0-5]|6\\.0)\\..*")
                ? Finding.error("version", detail, "Baton needs Redis 6.2 or later, or Valkey")
                : Finding.ok("version", detail);
    }

    private Finding eviction() {
        String policy = get("maxmemory_policy");
        return policy.startsWith("allkeys") && !get("maxmemory").equals("0")
                ? Finding.error(
                        "eviction",
                        server + " has maxmemory-policy " + policy + ", so it may evict a lock that is held",
                        "Set maxmemory-policy to noeviction or to a volatile-* policy")
                : Finding.ok("eviction", server + " never evicts a lock (maxmemory-policy " + policy + ")");
    }

    /** Throws if the finding is an error. */
    public static void require(Finding finding) {
        if (finding.severity() == Finding.Severity.ERROR) {
            throw new StoreSetupException(finding.detail() + ". " + finding.advice());
        }
    }
}
