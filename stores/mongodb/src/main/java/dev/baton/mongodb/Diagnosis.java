package dev.baton.mongodb;

import dev.baton.inspect.Finding;
import java.util.ArrayList;
import java.util.List;
import org.bson.Document;
import org.jspecify.annotations.Nullable;

/** Judges a server by its answers to {@code hello} and {@code connectionStatus}. */
final class Diagnosis {
    /** The wire version of MongoDB 5.0. */
    private static final int OLDEST_WIRE_VERSION = 13;

    private static final List<String> ACTIONS = List.of("find", "insert", "update", "createIndex");

    private Diagnosis() {}

    static boolean isSingleServer(Document hello) {
        return !hello.containsKey("setName") && !isRouter(hello);
    }

    private static boolean isRouter(Document hello) {
        return "isdbgrid".equals(hello.getString("msg"));
    }

    static List<Finding> of(Document hello) {
        int wireVersion = hello.getInteger("maxWireVersion", 0);
        Finding version = wireVersion >= OLDEST_WIRE_VERSION
                ? Finding.ok("version", "wire version " + wireVersion)
                : Finding.error("version", "the server is older than MongoDB 5.0", "Upgrade it to 5.0 or later.");
        return List.of(version, topology(hello));
    }

    private static Finding topology(Document hello) {
        if (isRouter(hello)) {
            return Finding.warning(
                    "topology",
                    "Baton has not been tested on a sharded cluster",
                    "Do not shard the collection " + MongoRecords.COLLECTION + ".");
        }
        if (hello.containsKey("arbiters")) {
            return Finding.warning(
                    "topology",
                    "the replica set has an arbiter, so locks can stop when one member with data is down",
                    "Replace the arbiter with a member that has data.");
        }
        return Finding.ok(
                "topology", isSingleServer(hello) ? "a single server" : "the replica set " + hello.get("setName"));
    }

    static Finding rights(Document login, String database) {
        if (login.getList("authenticatedUsers", Document.class, List.of()).isEmpty()) {
            return Finding.ok("rights", "the server needs no login");
        }
        List<String> missing = new ArrayList<>(ACTIONS);
        for (Document privilege : login.getList("authenticatedUserPrivileges", Document.class, List.of())) {
            Document resource = privilege.get("resource", Document.class);
            if (resource.containsKey("anyResource")
                    || (covers(resource.getString("db"), database)
                            && covers(resource.getString("collection"), MongoRecords.COLLECTION))) {
                missing.removeAll(privilege.getList("actions", String.class));
            }
        }
        return missing.isEmpty()
                ? Finding.ok("rights", "the user has all that Baton needs")
                : Finding.error(
                        "rights",
                        "the user lacks " + String.join(", ", missing),
                        "Grant these actions on the collection " + MongoRecords.COLLECTION + ".");
    }

    /** An empty name in a privilege stands for every name. */
    private static boolean covers(@Nullable String granted, String name) {
        return "".equals(granted) || name.equals(granted);
    }
}
