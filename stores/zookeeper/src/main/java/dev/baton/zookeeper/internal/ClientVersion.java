package dev.baton.zookeeper.internal;

import dev.baton.StoreSetupException;
import org.apache.zookeeper.Version;

/** Checks the version of ZooKeeper's client, which the application's dependencies may have lowered. */
public final class ClientVersion {
    private ClientVersion() {}

    /** Throws if the client is too old. Call it before Curator is used, which may fail on such a client. */
    public static void check() {
        String version = Version.getVersion();
        if (version.matches("3\\.[0-8]\\..*")) {
            throw new StoreSetupException(
                    "Baton needs ZooKeeper's client in version 3.9 or later, but the class path has " + version
                            + ". Raise the version of org.apache.zookeeper:zookeeper. The servers can stay at 3.6 or later.");
        }
    }
}
