package dev.baton.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.ReadPreference;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.ReturnDocument;
import com.mongodb.client.model.Updates;
import dev.baton.Hold;
import dev.baton.StaleTokenException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * Reads and updates documents on behalf of a hold, and refuses a holder once a successor has done either. A read counts,
 * because the successor's next write will be based on it. The hold may come from any store.
 *
 * <pre>{@code
 * MongoFence<Document> stock = MongoFence.on(database.getCollection("stock"));
 * try (Hold hold = baton.lock("stock:1001").acquire(wait)) {
 *     int left = stock.find(hold, 1001).getInteger("left");
 *     stock.update(hold, 1001, Updates.set("left", left - 1));
 * }
 * }</pre>
 *
 * <p>The check and the access are one atomic step. Each document keeps the greatest token of each lock name in its field
 * {@code _batonTokens}, so the fence protects a document for as long as it exists. A fence is safe for many threads. Each
 * method throws {@link StaleTokenException} if it refuses, {@link IllegalArgumentException} if the hold is not exclusive,
 * and the driver's own exceptions if MongoDB fails.
 *
 * @param <T> the type of the documents
 */
public final class MongoFence<T> {
    private static final String TOKENS = "_batonTokens";

    private final MongoCollection<T> collection;

    private MongoFence(MongoCollection<T> collection) {
        this.collection = collection;
    }

    /** Returns the fence of this collection. It writes with the concern {@code majority}, so no failover undoes a token. */
    public static <T> MongoFence<T> on(MongoCollection<T> collection) {
        return new MongoFence<>(
                collection.withWriteConcern(WriteConcern.MAJORITY).withReadPreference(ReadPreference.primary()));
    }

    /** Returns the document with this {@code _id}, or null if there is none, and shuts out all earlier holders. */
    public @Nullable T find(Hold hold, Object id) {
        return update(hold, id, new BsonDocument());
    }

    /**
     * Updates the document with this {@code _id}, and shuts out all earlier holders.
     *
     * @param update update operators, such as those of {@link Updates}
     * @return the document afterwards, or null if there is none
     */
    public @Nullable T update(Hold hold, Object id, Bson update) {
        List<Bson> changes = new ArrayList<>(List.of(update));
        hold.tokens().forEach((name, token) -> changes.add(Updates.max(TOKENS + "." + fieldOf(name), token)));
        T updated = collection.findOneAndUpdate(
                unlessStale(hold, id),
                Updates.combine(changes),
                new FindOneAndUpdateOptions().returnDocument(ReturnDocument.AFTER));
        if (updated == null) {
            throwIfStale(hold, id);
        }
        return updated;
    }

    /** Deletes the document with this {@code _id}, and tells whether there was one. */
    public boolean delete(Hold hold, Object id) {
        boolean deleted = collection.deleteOne(unlessStale(hold, id)).getDeletedCount() > 0;
        if (!deleted) {
            throwIfStale(hold, id);
        }
        return deleted;
    }

    private static Bson unlessStale(Hold hold, Object id) {
        if (!hold.isExclusive()) {
            throw new IllegalArgumentException(
                    "Only an exclusive hold can pass a fence, because the tokens of shared holds have no order.");
        }
        List<Bson> conditions = new ArrayList<>(List.of(hasId(id)));
        hold.tokens()
                .forEach((name, token) -> conditions.add(Filters.not(Filters.gt(TOKENS + "." + fieldOf(name), token))));
        return Filters.and(conditions);
    }

    private void throwIfStale(Hold hold, Object id) {
        BsonDocument document = collection.find(hasId(id), BsonDocument.class).first();
        BsonDocument seen = document == null ? new BsonDocument() : document.getDocument(TOKENS, new BsonDocument());
        hold.tokens().forEach((name, token) -> {
            long greatest = seen.getInt64(fieldOf(name), new BsonInt64(0)).getValue();
            if (greatest > token) {
                throw new StaleTokenException(name, token, greatest);
            }
        });
    }

    /** Spells out {@code $eq}, so that an id which is itself a document is never taken for an operator. */
    private static Bson hasId(Object id) {
        return new Document("_id", new Document("$eq", id));
    }

    /** A field's name must not have a dot or a NUL, or start with a dollar sign. Digits alone could index an array. */
    private static String fieldOf(String lockName) {
        return "_" + URLEncoder.encode(lockName, UTF_8).replace(".", "%2E");
    }
}
