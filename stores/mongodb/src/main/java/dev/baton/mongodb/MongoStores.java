package dev.baton.mongodb;

import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoClient;
import dev.baton.spi.StoreFactory;
import dev.baton.support.Redactor;
import java.util.Objects;

/** MongoDB stores on a client that the application already has. */
public final class MongoStores {
    private MongoStores() {}

    /**
     * Returns a store that keeps its locks in this database, and leaves the client open. Baton sets its own read concern,
     * write concern, read preference and timeout on its own calls, whatever the client's defaults are.
     */
    public static StoreFactory of(MongoClient client, String database) {
        Objects.requireNonNull(client, "client");
        MongoNamespace.checkDatabaseNameValidity(database);
        return context -> MongoRecords.open(client, database, () -> {}, context, new Redactor(""));
    }
}
