package dev.baton.mongodb;

import com.mongodb.ConnectionString;
import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreProvider;
import dev.baton.support.Names;
import dev.baton.support.Redactor;
import java.util.Objects;
import java.util.Set;

/** Serves MongoDB's own connection strings. The locks are in the URI's database, or else in the database {@code baton}. */
public final class MongoStoreProvider implements StoreProvider {
    private static final int MAX_LENGTH = 8192;

    /** Is called by {@link java.util.ServiceLoader}. */
    public MongoStoreProvider() {}

    @Override
    public Set<String> schemes() {
        return Set.of("mongodb", "mongodb+srv");
    }

    @Override
    public StoreFactory at(String uri) {
        // The driver would take the start of such a password for a host, and write it to its own log.
        if (uri.length() > MAX_LENGTH || uri.matches("(?s)[^/]*//[^/?:]*:(?!\\d+/[\\w-]*\\?)[^@]*[/?].*@.*")) {
            throw new IllegalArgumentException(
                    "A MongoDB URI must look like mongodb://user:password@host:27017/database,"
                            + " with any : / ? # @ or % in the password percent-encoded, and have at most " + MAX_LENGTH
                            + " characters.");
        }
        Redactor redactor = new Redactor(uri);
        // The driver asks DNS while it parses a mongodb+srv URI, so that must wait until the store is opened.
        if (!uri.startsWith("mongodb+srv:")) {
            parse(uri, redactor);
        }
        return context -> {
            try {
                ConnectionString settings = parse(uri, redactor);
                MongoClient client = MongoClients.create(settings);
                String database = Objects.requireNonNullElse(settings.getDatabase(), "baton");
                return MongoRecords.open(client, database, client::close, context, redactor);
            } catch (MongoException e) {
                throw Failures.explain(e, redactor);
            }
        };
    }

    @SuppressWarnings("UnusedException") // The driver's message may quote the password.
    private static ConnectionString parse(String uri, Redactor redactor) {
        try {
            return new ConnectionString(uri);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The MongoDB URI is not valid. " + Names.escape(redactor.redact(String.valueOf(e.getMessage()))));
        }
    }
}
