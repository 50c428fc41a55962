package dev.baton.mongodb;

import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.support.Redactor;
import dev.baton.support.records.RecordBackedStore;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.RecordStore;
import dev.baton.support.records.VersionedRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** Keeps each record in one of the {@link Documents} of a collection. No call needs a transaction. */
final class MongoRecords implements RecordStore {
    static final String COLLECTION = "baton_records";

    // $$NOW has whole milliseconds. The rest allows for a server clock that is updated less often.
    private static final Limits LIMITS = new Limits(32, 2000, 100, 250_000, Duration.ofMillis(10));
    private static final int PAGE_SIZE = 200;
    /** Most documents may be those of deleted records, so a page also ends after so many documents. */
    private static final int DOCUMENTS_PER_PAGE = 5000;

    private static final long KEEP_DELETED_MINUTES = 10;
    private static final Bson WITH_TIME = BsonDocument.parse("{version: 1, content: 1, createdAt: 1, now: '$$NOW'}");
    private static final Document ADD_TIME = Document.parse("{$set: {now: '$$NOW'}}");
    /** Yields one document even if nothing matches, so that the time is always there. */
    private static final Document COLLECT = Document.parse("{$facet: {found: [{$limit: 1}]}}");

    private final MongoClient client;
    private final MongoDatabase database;
    private final MongoCollection<Document> committed;
    private final MongoCollection<Document> linearizable;
    private final MongoCollection<Document> withoutWaiting;
    /** The first calls also discover the servers, log in and create the collection, so they get more time. */
    private final long setUpMillis;

    private final Documents documents;
    private final Writes writes;
    private final Redactor redactor;
    private final Runnable disconnect;

    MongoRecords(
            MongoClient client, String databaseName, Runnable disconnect, StoreContext context, Redactor redactor) {
        this.client = client;
        this.disconnect = disconnect;
        this.redactor = redactor;
        setUpMillis = 3 * context.requestTimeout().toMillis();
        documents = new Documents(context.namespace());
        database = client.getDatabase(databaseName)
                .withCodecRegistry(MongoClientSettings.getDefaultCodecRegistry())
                .withReadPreference(ReadPreference.primary())
                .withReadConcern(ReadConcern.MAJORITY)
                .withWriteConcern(WriteConcern.MAJORITY.withJournal(true))
                .withTimeout(Math.max(1, context.requestTimeout().toMillis()), TimeUnit.MILLISECONDS);
        committed = database.getCollection(COLLECTION);
        withoutWaiting =
                committed.withReadConcern(ReadConcern.LOCAL).withWriteConcern(WriteConcern.W1.withJournal(false));
        writes = new Writes(documents, committed, withoutWaiting);
        // A single server has no such read concern, and needs none.
        linearizable =
                Diagnosis.isSingleServer(hello()) ? committed : committed.withReadConcern(ReadConcern.LINEARIZABLE);
    }

    static Store open(
            MongoClient client, String database, Runnable disconnect, StoreContext context, Redactor redactor) {
        MongoRecords records;
        try {
            records = new MongoRecords(client, database, disconnect, context, redactor);
            if (!context.lookOnly()) {
                records.setUp();
            }
        } catch (NoSuchMethodError e) {
            disconnect.run();
            throw new StoreSetupException("Baton needs version 5.2 or later of mongodb-driver-sync. Upgrade it.", e);
        } catch (RuntimeException e) {
            disconnect.run();
            throw e;
        }
        return RecordBackedStore.open(records, context);
    }

    private void setUp() {
        for (Finding finding : Diagnosis.of(hello())) {
            if (finding.severity() == Finding.Severity.ERROR) {
                throw new StoreSetupException(
                        "Baton cannot use this server: " + finding.detail() + ". " + finding.advice());
            }
        }
        createIndex();
    }

    private void createIndex() {
        IndexOptions ttl = new IndexOptions().sparse(true).expireAfter(KEEP_DELETED_MINUTES, TimeUnit.MINUTES);
        call(() -> committed
                .withTimeout(setUpMillis, TimeUnit.MILLISECONDS)
                .createIndex(Indexes.ascending("deletedAt"), ttl));
    }

    private Document hello() {
        return call(
                () -> database.withTimeout(setUpMillis, TimeUnit.MILLISECONDS).runCommand(new Document("hello", 1)));
    }

    @Override
    public Limits limits() {
        return LIMITS;
    }

    @Override
    public VersionedRecord read(String key) {
        return read(linearizable, key);
    }

    /** A linearizable read makes the replica set write to its log, which polls should not. */
    @Override
    public VersionedRecord poll(String key) {
        return find(committed, key);
    }

    @Override
    public VersionedRecord peek(String key) {
        return find(withoutWaiting, key);
    }

    /** This is cheaper than {@link #read} if the document exists, as that of a name in use does. */
    private VersionedRecord find(MongoCollection<Document> collection, String key) {
        Document found = call(() ->
                collection.find(documents.hasKey(key)).projection(WITH_TIME).first());
        return found == null ? read(collection, key) : documents.read(key, found, timeOf(found));
    }

    private VersionedRecord read(MongoCollection<Document> collection, String key) {
        List<Bson> pipeline = List.of(Aggregates.match(documents.hasKey(key)), COLLECT, ADD_TIME);
        Document reply =
                Objects.requireNonNull(call(() -> collection.aggregate(pipeline).first()));
        List<Document> found = reply.getList("found", Document.class);
        return documents.read(key, found.isEmpty() ? new Document() : found.get(0), timeOf(reply));
    }

    @Override
    public @Nullable VersionedRecord compareAndSet(String key, long expectedVersion, @Nullable RecordContent content) {
        boolean create = expectedVersion == VersionedRecord.ABSENT;
        if (create && key.equals(MARKER)) {
            createIndex(); // A server that has lost its data has lost the index too.
        }
        return call(() -> writes.write(key, documents.hasVersion(key, expectedVersion), create, content));
    }

    /** A new primary may give the number of a version that was rolled back to other content. */
    @Override
    public @Nullable VersionedRecord replacePeeked(VersionedRecord peeked, @Nullable RecordContent content) {
        String text = Objects.requireNonNull(peeked.content()).text();
        Bson filter = Filters.and(documents.hasVersion(peeked.key(), peeked.version()), Filters.eq("content", text));
        return call(() -> writes.write(peeked.key(), filter, false, content));
    }

    @Override
    public @Nullable VersionedRecord createQueue(String key, RecordContent content) {
        return call(() -> writes.createQueue(key, content));
    }

    @Override
    public boolean deleteQueue(String key, long expectedVersion) {
        return call(() -> writes.deleteQueue(key, expectedVersion));
    }

    @Override
    public Page<VersionedRecord> scan(String prefix, @Nullable String cursor) {
        Bson start =
                cursor == null ? Filters.gte("_id", documents.idOf(prefix)) : Filters.gt("_id", documents.idOf(cursor));
        String end = documents.idOf(prefix + "\u007f");
        Document last = call(() -> committed
                .find(Filters.and(start, Filters.lt("_id", end)))
                .projection(Projections.include("_id"))
                .sort(Sorts.ascending("_id"))
                .skip(DOCUMENTS_PER_PAGE - 1)
                .first());
        Bson range = Filters.and(start, Filters.lte("_id", last == null ? end : last.getString("_id")));
        List<Bson> pipeline = List.of(
                Aggregates.match(Filters.and(range, Filters.exists("content"))),
                Aggregates.sort(Sorts.ascending("_id")),
                Aggregates.limit(PAGE_SIZE),
                ADD_TIME);
        List<Document> found = call(
                () -> committed.aggregate(pipeline).batchSize(PAGE_SIZE + 1).into(new ArrayList<>()));
        List<VersionedRecord> records = found.stream()
                .map(document -> documents.read(documents.keyOf(document), document, timeOf(document)))
                .toList();
        Document endOfPage = found.size() == PAGE_SIZE ? found.get(PAGE_SIZE - 1) : last;
        return new Page<>(records, endOfPage == null ? null : documents.keyOf(endOfPage));
    }

    private static Instant timeOf(Document reply) {
        return reply.getDate("now").toInstant();
    }

    private <T extends @Nullable Object> T call(Supplier<T> call) {
        try {
            return call.get();
        } catch (MongoException e) {
            throw Failures.explain(e, redactor);
        }
    }

    @Override
    public String location() {
        String servers = client.getClusterDescription().getServerDescriptions().stream()
                .map(server -> server.getAddress().toString())
                .sorted()
                .collect(Collectors.joining(","));
        return "MongoDB at " + servers + ", collection " + committed.getNamespace();
    }

    @Override
    public List<Finding> diagnose() {
        Document status =
                call(() -> database.runCommand(new Document("connectionStatus", 1).append("showPrivileges", true)));
        List<Finding> findings = new ArrayList<>(Diagnosis.of(hello()));
        findings.add(Diagnosis.rights(status.get("authInfo", Document.class), database.getName()));
        return findings;
    }

    @Override
    public void close() {
        disconnect.run();
    }
}
