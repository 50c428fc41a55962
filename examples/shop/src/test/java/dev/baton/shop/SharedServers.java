package dev.baton.shop;

import dev.baton.compare.Addresses;
import dev.baton.compare.servers.Servers;
import dev.baton.testservers.sql.MySqlServer;

/** MariaDB, Redis and ZooKeeper for all tests that do them no harm. They end with the JVM. */
final class SharedServers {
    static final MySqlServer MARIADB = MySqlServer.startMariaDb();
    static final Addresses ADDRESSES = start();

    private SharedServers() {}

    private static Addresses start() {
        try {
            Addresses own = Servers.start(new Addresses(MARIADB.uri(), null, null, null))
                    .addresses();
            return new Addresses(own.jdbc(), own.redis(), own.zookeeper(), own.redis() + "?unsafe-no-guard=true");
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static String[] properties() {
        return ADDRESSES.properties().entrySet().stream().map(Object::toString).toArray(String[]::new);
    }
}
