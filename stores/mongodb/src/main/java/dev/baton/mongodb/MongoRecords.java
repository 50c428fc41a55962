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
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.ReturnDocument;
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
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each record in one document, {@code {_id: "NAMESPACE/KEY", version, content}}. No call needs a transaction.
 *
 * <p>A new version is the server's time in microseconds, or one more than the last version if that is greater. A deleted
 * record leaves its version behind for ten minutes, until a TTL index removes it. So versions rise even if the clock steps
 * back, or a new primary's clock is behind, by up to that much.
 */
final class MongoRecords implements RecordStore {
    static final String COLLECTION = "baton_records";

    // $$NOW has whole milliseconds. The rest allows for a server clock that is updated less often.
    private static final Limits LIMITS = new Limits(16, 2000, 2_000_000, Duration.ofMillis(10));
    private static final int PAGE_SIZE = 200;
    private static final long KEEP_DELETED_MINUTES = 10;
    private static final Document NOW_IN_MICROS = Document.parse("{$multiply: [{$toLong: '$$NOW'}, 1000]}");
    private static final Document NEXT_VERSION = Document.parse("{$add: ['$version', 1]}");
    private static final Document VERSION_AND_TIME = Document.parse("{_id: 0, version: 1, now: '$$NOW'}");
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

    private final String idPrefix;
    private final Redactor redactor;
    private final Runnable disconnect;
    private final AtomicLong highestVersion = new AtomicLong();

    MongoRecords(
            MongoClient client, String databaseName, Runnable disconnect, StoreContext context, Redactor redactor) {
        this.client = client;
        this.disconnect = disconnect;
        this.redactor = redactor;
        setUpMillis = 3 * context.requestTimeout().toMillis();
        idPrefix = context.namespace() + "/";
        database = client.getDatabase(databaseName)
                .withCodecRegistry(MongoClientSettings.getDefaultCodecRegistry())
                .withReadPreference(ReadPreference.primary())
                .withReadConcern(ReadConcern.MAJORITY)
                .withWriteConcern(WriteConcern.MAJORITY.withJournal(true))
                .withTimeout(Math.max(1, context.requestTimeout().toMillis()), TimeUnit.MILLISECONDS);
        committed = database.getCollection(COLLECTION);
        withoutWaiting =
                committed.withReadConcern(ReadConcern.LOCAL).withWriteConcern(WriteConcern.W1.withJournal(false));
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
        return read(committed, key);
    }

    @Override
    public VersionedRecord peek(String key) {
        return read(withoutWaiting, key);
    }

    private VersionedRecord read(MongoCollection<Document> collection, String key) {
        List<Bson> pipeline = List.of(Aggregates.match(Filters.eq(idPrefix + key)), COLLECT, ADD_TIME);
        Document reply =
                Objects.requireNonNull(call(() -> collection.aggregate(pipeline).first()));
        List<Document> found = reply.getList("found", Document.class);
        return toRecord(key, found.isEmpty() ? new Document() : found.get(0), timeOf(reply));
    }

    @Override
    public @Nullable VersionedRecord compareAndSet(String key, long expectedVersion, @Nullable RecordContent content) {
        return write(committed, key, expectedVersion, null, content);
    }

    /** A new primary may give the number of a version that was rolled back to other content. */
    @Override
    public @Nullable VersionedRecord replacePeeked(VersionedRecord peeked, @Nullable RecordContent content) {
        return write(committed, peeked.key(), peeked.version(), peeked.content(), content);
    }

    @Override
    public @Nullable VersionedRecord deleteQueue(String key, long expectedVersion) {
        return write(withoutWaiting, key, expectedVersion, null, null);
    }

    private @Nullable VersionedRecord write(
            MongoCollection<Document> collection,
            String key,
            long expectedVersion,
            @Nullable RecordContent expectedContent,
            @Nullable RecordContent content) {
        boolean create = expectedVersion == VersionedRecord.ABSENT;
        Document filter = new Document("_id", idPrefix + key)
                .append("content", expectedContent == null ? new Document("$exists", !create) : expectedContent.text());
        if (!create) {
            filter.append("version", expectedVersion);
        }
        Document fields = new Document(
                        "version", new Document("$max", List.of(NOW_IN_MICROS, NEXT_VERSION, highestVersion.get() + 1)))
                .append("content", content == null ? "$$REMOVE" : new Document("$literal", content.text()))
                .append("deletedAt", content == null ? "$$NOW" : "$$REMOVE");
        FindOneAndUpdateOptions options = new FindOneAndUpdateOptions()
                .upsert(create)
                .returnDocument(ReturnDocument.AFTER)
                .projection(VERSION_AND_TIME);
        Document written;
        try {
            written = collection.findOneAndUpdate(filter, List.of(new Document("$set", fields)), options);
        } catch (MongoException e) {
            if (e.getCode() == Failures.DUPLICATE_KEY) {
                return null;
            }
            throw Failures.explain(e, redactor);
        }
        if (written == null) {
            return null;
        }
        long version = written.getLong("version");
        highestVersion.accumulateAndGet(version, Math::max);
        return new VersionedRecord(key, content == null ? VersionedRecord.ABSENT : version, content, timeOf(written));
    }

    @Override
    public Page<VersionedRecord> scan(String prefix, @Nullable String cursor) {
        Bson range = Filters.and(
                cursor == null ? Filters.gte("_id", idPrefix + prefix) : Filters.gt("_id", cursor),
                Filters.lt("_id", idPrefix + prefix + "\u007f"),
                Filters.exists("content"));
        List<Bson> pipeline = List.of(
                Aggregates.match(range),
                Aggregates.sort(Sorts.ascending("_id")),
                Aggregates.limit(PAGE_SIZE),
                ADD_TIME);
        List<Document> found = call(
                () -> committed.aggregate(pipeline).batchSize(PAGE_SIZE + 1).into(new ArrayList<>()));
        List<VersionedRecord> records = found.stream()
                .map(document ->
                        toRecord(document.getString("_id").substring(idPrefix.length()), document, timeOf(document)))
                .toList();
        return new Page<>(
                records,
                found.size() < PAGE_SIZE ? null : found.get(PAGE_SIZE - 1).getString("_id"));
    }

    private static VersionedRecord toRecord(String key, Document document, Instant now) {
        String content = document.getString("content");
        return content == null
                ? VersionedRecord.absent(key, now)
                : new VersionedRecord(key, document.getLong("version"), RecordContent.of(content), now);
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
