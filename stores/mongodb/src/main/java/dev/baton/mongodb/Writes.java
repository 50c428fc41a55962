package dev.baton.mongodb;

import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.ReturnDocument;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import dev.baton.support.CallCombiner;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.RecordStore;
import dev.baton.support.records.VersionedRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bson.BsonDocument;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * Makes the conditional writes. Queues that are created at the same time share a command, and so do deleted ones. While
 * many of these writes lose a race, each is sent at once, because waiting for a batch would make it lose more often.
 */
final class Writes {
    private static final double MOST_LOSSES_FOR_BATCHES = 0.1;
    private static final BulkWriteOptions UNORDERED = new BulkWriteOptions().ordered(false);
    private static final UpdateOptions UPSERT = new UpdateOptions().upsert(true);
    private static final Bson WITHOUT_CONTENT = BsonDocument.parse("{content: 0}");

    private record Creation(String key, RecordContent content) {}

    private final Documents documents;
    private final MongoCollection<Document> committed;
    private final MongoCollection<Document> withoutWaiting;
    private final CallCombiner<Creation, Optional<VersionedRecord>> creations =
            new CallCombiner<>((batch, next) -> true, this::createAll);
    private final CallCombiner<UpdateOneModel<Document>, Boolean> deletions =
            new CallCombiner<>((batch, next) -> true, this::deleteAll);

    /** The part of the recent writes that has lost a race. Threads may lose each other's updates, which does no harm. */
    private volatile double losses;

    Writes(Documents documents, MongoCollection<Document> committed, MongoCollection<Document> withoutWaiting) {
        this.documents = documents;
        this.committed = committed;
        this.withoutWaiting = withoutWaiting;
    }

    /** Writes or deletes one record, and returns null if it does not match the filter. */
    @Nullable
    VersionedRecord write(String key, Bson filter, boolean create, @Nullable RecordContent content) {
        FindOneAndUpdateOptions options =
                new FindOneAndUpdateOptions().upsert(create).projection(WITHOUT_CONTENT);
        Document written = update(filter, documents.write(content), options);
        return written == null ? null : documents.written(key, written, content);
    }

    private @Nullable Document update(Bson filter, List<Bson> pipeline, FindOneAndUpdateOptions options) {
        try {
            return committed.findOneAndUpdate(filter, pipeline, options.returnDocument(ReturnDocument.AFTER));
        } catch (MongoException e) {
            if (e.getCode() == Failures.DUPLICATE_KEY) {
                return null;
            }
            throw e;
        }
    }

    @Nullable
    VersionedRecord createQueue(String key, RecordContent content) {
        Creation creation = new Creation(key, content);
        Optional<VersionedRecord> created =
                isContended() ? createAll(List.of(creation)).get(0) : creations.call(creation);
        noteOutcome(created.isPresent());
        return created.orElse(null);
    }

    boolean deleteQueue(String key, long expectedVersion) {
        UpdateOneModel<Document> deletion =
                new UpdateOneModel<>(documents.hasKey(key), Documents.deleteIfVersionIs(expectedVersion));
        boolean deleted = isContended() ? deleteAll(List.of(deletion)).get(0) : deletions.call(deletion);
        noteOutcome(deleted);
        return deleted;
    }

    private boolean isContended() {
        return losses > MOST_LOSSES_FOR_BATCHES;
    }

    private void noteOutcome(boolean won) {
        double before = losses;
        losses = 0.99 * before + (won ? 0 : 0.01);
    }

    /** A bulk write does not return the new versions, so one read fetches them, together with the marker. */
    private List<Optional<VersionedRecord>> createAll(List<Creation> batch) {
        if (batch.size() == 1) {
            Creation only = batch.get(0);
            FindOneAndUpdateOptions upsert = new FindOneAndUpdateOptions().upsert(true);
            return List.of(resultOf(
                    only, update(documents.hasKey(only.key()), documents.createIfAbsent(only.content()), upsert)));
        }
        upsert(batch);
        List<String> ids = new ArrayList<>(List.of(documents.idOf(RecordStore.MARKER)));
        batch.forEach(creation -> ids.add(documents.idOf(creation.key())));
        Map<String, Document> found = new HashMap<>();
        withoutWaiting.find(Filters.in("_id", ids)).forEach(document -> found.put(documents.keyOf(document), document));
        String markerText =
                found.getOrDefault(RecordStore.MARKER, new Document()).getString("content");
        RecordContent marker = markerText == null ? null : RecordContent.of(markerText);
        return batch.stream()
                .map(creation -> resultOf(creation, found.get(creation.key())).map(record -> record.withMarker(marker)))
                .toList();
    }

    /** No other write has the same content, and any later write changes it. So the content shows whose version this is. */
    private Optional<VersionedRecord> resultOf(Creation creation, @Nullable Document after) {
        return after != null && creation.content().text().equals(after.getString("content"))
                ? Optional.of(documents.written(creation.key(), after, creation.content()))
                : Optional.empty();
    }

    private void upsert(List<Creation> batch) {
        List<UpdateOneModel<Document>> updates = batch.stream()
                .map(creation -> new UpdateOneModel<Document>(
                        documents.hasKey(creation.key()), documents.createIfAbsent(creation.content()), UPSERT))
                .toList();
        try {
            committed.bulkWrite(updates, UNORDERED);
        } catch (MongoBulkWriteException e) {
            boolean onlyLostRaces =
                    e.getWriteErrors().stream().allMatch(error -> error.getCode() == Failures.DUPLICATE_KEY);
            if (e.getWriteConcernError() != null || !onlyLostRaces) {
                throw e;
            }
        }
    }

    /** The reply only counts the changes. If one is missing, all callers read their records again. */
    private List<Boolean> deleteAll(List<UpdateOneModel<Document>> batch) {
        int deleted = withoutWaiting.bulkWrite(batch, UNORDERED).getModifiedCount();
        return Collections.nCopies(batch.size(), deleted == batch.size());
    }
}
