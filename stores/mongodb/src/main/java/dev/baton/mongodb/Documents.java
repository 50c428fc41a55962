package dev.baton.mongodb;

import com.mongodb.client.model.Filters;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.RecordStore;
import dev.baton.support.records.VersionedRecord;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * How one namespace's records are kept in documents: {@code {_id: "NAMESPACE/KEY", version, content, createdAt,
 * writtenAt}}. A deleted record has {@code deletedAt} in place of its content, until a TTL index removes the document.
 *
 * <p>A new version is the server's time in microseconds, or one more than the last version if that is greater. So versions
 * rise even if the clock steps back, or a new primary's clock is behind, by up to the time for which a document is kept.
 */
final class Documents {
    private static final BsonDocument NOW_IN_MICROS = BsonDocument.parse("{$multiply: [{$toLong: '$$NOW'}, 1000]}");
    private static final BsonDocument NEXT_VERSION = BsonDocument.parse("{$add: ['$version', 1]}");
    private static final BsonDocument CREATED_AT = BsonDocument.parse("{$ifNull: ['$createdAt', '$$NOW']}");
    private static final BsonString NOW = new BsonString("$$NOW");
    private static final BsonString UNCHANGED = new BsonString("$$ROOT");
    private static final BsonDocument DELETED = BsonDocument.parse(
            "{_id: '$_id', version: '$version', createdAt: '$createdAt', writtenAt: '$$NOW', deletedAt: '$$NOW'}");
    private static final long MARKER_LIFETIME_SECONDS = 5;
    private static final long CLOCK_MARGIN_SECONDS = 1;

    private final String idPrefix;
    private final AtomicLong highestVersion = new AtomicLong();
    private volatile VersionedRecord lastMarker = VersionedRecord.absent(RecordStore.MARKER, Instant.EPOCH);

    Documents(String namespace) {
        idPrefix = namespace + "/";
    }

    String idOf(String key) {
        return idPrefix + key;
    }

    String keyOf(Document document) {
        return document.getString("_id").substring(idPrefix.length());
    }

    /** Returns the filter that finds the record's document. MongoDB needs no query plan for it, which is much quicker. */
    Bson hasKey(String key) {
        return new BsonDocument("_id", new BsonString(idOf(key)));
    }

    /** Returns the filter that matches the record only if it has this version, which may be that of an absent record. */
    Bson hasVersion(String key, long version) {
        return version == VersionedRecord.ABSENT
                ? Filters.and(hasKey(key), Filters.exists("content", false))
                : Filters.and(hasKey(key), Filters.exists("content"), Filters.eq("version", version));
    }

    /** Returns the pipeline that gives a record a new version and this content, or with null deletes it. */
    List<Bson> write(@Nullable RecordContent content) {
        return replaceWith(content == null ? DELETED : withContent(content));
    }

    /** Returns the pipeline that changes only a record which is absent. */
    List<Bson> createIfAbsent(RecordContent content) {
        return replaceWith(apply("$cond", new BsonString("$content"), UNCHANGED, withContent(content)));
    }

    /** Returns the pipeline that changes only a record which has this version. */
    static List<Bson> deleteIfVersionIs(long version) {
        return replaceWith(
                apply("$cond", apply("$eq", new BsonString("$version"), new BsonInt64(version)), DELETED, UNCHANGED));
    }

    private BsonDocument withContent(RecordContent content) {
        return new BsonDocument("_id", new BsonString("$_id"))
                .append("version", apply("$max", NOW_IN_MICROS, NEXT_VERSION, new BsonInt64(highestVersion.get() + 1)))
                .append("createdAt", CREATED_AT)
                .append("writtenAt", NOW)
                .append("content", new BsonDocument("$literal", new BsonString(content.text())));
    }

    private static BsonDocument apply(String operator, BsonValue... arguments) {
        return new BsonDocument(operator, new BsonArray(List.of(arguments)));
    }

    private static List<Bson> replaceWith(BsonDocument document) {
        return List.of(new BsonDocument("$replaceWith", document));
    }

    /** Returns the record that this client has written, given its document afterwards. */
    VersionedRecord written(String key, Document document, @Nullable RecordContent content) {
        highestVersion.accumulateAndGet(document.getLong("version"), Math::max);
        return toRecord(key, document, content, document.getDate("writtenAt").toInstant());
    }

    /** Returns the record in a document that was read at this time. The document is empty if there is none. */
    VersionedRecord read(String key, Document document, Instant now) {
        String text = document.getString("content");
        VersionedRecord record = toRecord(key, document, text == null ? null : RecordContent.of(text), now);
        if (key.equals(RecordStore.MARKER)) {
            lastMarker = record;
        }
        return record;
    }

    /** If the document is older than the last reading of the marker, no data was lost since, so that reading still holds. */
    private VersionedRecord toRecord(String key, Document document, @Nullable RecordContent content, Instant now) {
        VersionedRecord marker = lastMarker;
        Date createdAt = document.getDate("createdAt");
        boolean holds = createdAt != null
                && createdAt.toInstant().plusSeconds(CLOCK_MARGIN_SECONDS).isBefore(marker.serverTime())
                && !now.isBefore(marker.serverTime())
                && now.isBefore(marker.serverTime().plusSeconds(MARKER_LIFETIME_SECONDS));
        long version = content == null ? VersionedRecord.ABSENT : document.getLong("version");
        return new VersionedRecord(key, version, content, now, holds ? marker.content() : null);
    }
}
