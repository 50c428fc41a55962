package dev.baton.spring.internal.store;

import com.mongodb.ConnectionString;
import com.mongodb.client.MongoClient;
import dev.baton.mongodb.MongoStores;
import dev.baton.spi.StoreFactory;
import java.util.List;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** The application's {@link MongoClient} as a store, in the database that Boot's properties name. */
final class MongoBean {
    /** These are the prefixes of Boot 4 and Boot 3. */
    private static final List<String> PREFIXES = List.of("spring.mongodb.", "spring.data.mongodb.");

    private MongoBean() {}

    static StoreFactory store(String name, MongoClient client, Environment environment) {
        for (String prefix : PREFIXES) {
            String database = environment.getProperty(prefix + "database");
            String uri = environment.getProperty(prefix + "uri");
            if (database == null && uri != null) {
                database = new ConnectionString(uri.strip()).getDatabase();
            }
            if (database != null && StringUtils.hasText(database)) {
                return MongoStores.of(client, database.strip());
            }
        }
        throw new IllegalStateException(
                "Baton does not know which database of the bean " + name + " to use. Set"
                        + " spring.mongodb.database (spring.data.mongodb.database in Boot 3), or set baton.store to a mongodb:// URI");
    }
}
