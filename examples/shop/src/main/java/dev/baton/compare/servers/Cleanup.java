package dev.baton.compare.servers;

import dev.baton.compare.Addresses;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.sync.RedisCommands;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Removes a comparison's tables and keys. Curator's znodes are containers, which ZooKeeper removes by itself. */
final class Cleanup {
    private Cleanup() {}

    /** Only warns if it fails, so that a finished comparison's results are not lost. */
    static void remove(Addresses addresses, String prefix) {
        try {
            dropTables(addresses.jdbc(), prefix);
        } catch (SQLException e) {
            warn("tables", prefix, e);
        }
        try {
            deleteKeys(addresses.redis(), prefix);
        } catch (RedisException e) {
            warn("keys", prefix, e);
        }
    }

    private static void warn(String what, String prefix, Exception why) {
        System.err.println(
                "shop: could not remove the " + what + " that start with " + prefix + ": " + why.getMessage());
    }

    private static void dropTables(@Nullable String url, String prefix) throws SQLException {
        if (url == null) {
            return;
        }
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String table : List.of("stock", "order", "ledger", "lock")) {
                statement.execute("DROP TABLE IF EXISTS " + prefix + "_" + table);
            }
        }
    }

    private static void deleteKeys(@Nullable String uri, String prefix) {
        if (uri == null) {
            return;
        }
        try (RedisClient client = RedisClient.create(uri)) {
            RedisCommands<String, String> redis = client.connect().sync();
            List<String> keys = ScanIterator.scan(
                            redis, ScanArgs.Builder.matches(prefix + ":*").limit(1000))
                    .stream()
                    .toList();
            for (int from = 0; from < keys.size(); from += 1000) {
                redis.unlink(
                        keys.subList(from, Math.min(keys.size(), from + 1000)).toArray(String[]::new));
            }
        }
    }
}
