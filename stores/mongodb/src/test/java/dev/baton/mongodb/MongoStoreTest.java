package dev.baton.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Updates;
import com.mongodb.event.CommandListener;
import com.mongodb.event.CommandStartedEvent;
import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StaleTokenException;
import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.inspect.Inspector;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.StoreContext;
import dev.baton.support.Redactor;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.VersionedRecord;
import dev.baton.testkit.BareStore;
import dev.baton.testkit.Poll;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.MongoServer;
import dev.baton.testservers.records.Scenarios;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One server that needs a login. Baton's user has only the documented rights. */
@Needs(Program.MONGODB)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.CONCURRENT)
class MongoStoreTest {
    private static final Duration WAIT = Duration.ofSeconds(30);

    @AutoClose
    final MongoServer server = MongoServer.start("--auth");

    @AutoClose
    MongoClient root;

    @BeforeAll
    void createUsers() {
        server.call("{createUser: 'root', pwd: 'root-pw', roles: ['root']}");
        root = MongoClients.create("mongodb://root:root-pw@" + server.address());
        for (String command : List.of(
                "{createRole: 'baton', roles: [], privileges: [{resource: {db: 'shop', collection: 'baton_records'},"
                        + " actions: ['find', 'insert', 'update', 'createIndex']}]}",
                "{createUser: 'app', pwd: 's3c/r3t', roles: ['baton']}",
                "{createUser: 'reader', pwd: 's3c/r3t', roles: ['read']}")) {
            root.getDatabase("shop").runCommand(Document.parse(command));
        }
    }

    private String uri(String login) {
        return "mongodb://" + login + "@" + server.address() + "/shop";
    }

    @Test
    void aPeekedRecordIsNotReplacedIfItsVersionNowHasOtherContent() {
        StoreContext context = new StoreContext("peek", "0123456789abcdef", WAIT, WAIT, false, null);
        try (MongoRecords records = new MongoRecords(root, "peek", () -> {}, context, new Redactor(""))) {
            records.compareAndSet("key", VersionedRecord.ABSENT, RecordContent.of("rolled back"));
            VersionedRecord peeked = records.peek("key");

            root.getDatabase("peek")
                    .getCollection(MongoRecords.COLLECTION)
                    .updateOne(new Document("_id", "peek/key"), Updates.set("content", "from the new primary"));

            assertThat(records.replacePeeked(peeked, RecordContent.of("next"))).isNull();
            assertThat(records.replacePeeked(peeked, null)).isNull();
            assertThat(records.replacePeeked(records.peek("key"), RecordContent.of("next")))
                    .isNotNull();
        }
    }

    @Test
    void theDocumentedRightsAreEnoughAndTheApplicationsClientSharesTheLocks() throws InterruptedException {
        try (Baton byUri = Baton.connect(uri("app:s3c%2Fr3t"));
                Baton byClient =
                        Baton.builder().store(MongoStores.of(root, "shop")).connect();
                Hold hold = byUri.lock("$where.a").acquire(WAIT)) {
            assertThat(byClient.lock("$where.a").tryLock()).isFalse();
            assertThat(byUri.inspector().diagnose()).allMatch(finding -> finding.severity() == Finding.Severity.OK);
            assertThat(byUri.inspector().status().location())
                    .contains("shop.baton_records")
                    .doesNotContain("s3c");
            assertThat(hold.isValid()).isTrue();
        }
        assertThat(root.listDatabaseNames()).contains("shop");
    }

    @ParameterizedTest
    @CsvSource({"app:s3c-wrong, refused the login", "reader:s3c%2Fr3t, createIndex"})
    void aFaultyLoginNamesTheCureAndNoPassword(String login, String cure) {
        assertThatThrownBy(() -> Baton.connect(uri(login)))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining(cure)
                .hasMessageNotContaining("s3c");
    }

    @Test
    void doctorNamesTheMissingRights() {
        try (Inspector inspector =
                Baton.builder().store(uri("reader:s3c%2Fr3t")).inspect()) {
            assertThat(inspector.diagnose())
                    .anyMatch(finding -> finding.detail().contains("lacks insert, update"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"app:s3c/r3t", "app:s3c?r3t=x", "app:s3c@r3t", "app:s3c:r3t", "app:s3c%r3t"})
    void aPasswordThatWasNotEncodedIsRefusedAndNeverShown(String login) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new MongoStoreProvider().at(uri(login)))
                .withMessageNotContainingAny("s3c", "r3t")
                .withNoCause();
    }

    @Test
    void aNewClientFindsADeadHoldersLockFree() throws InterruptedException {
        Scenarios.newClientFindsDeadHoldersLockFree(uri("app:s3c%2Fr3t"));
    }

    @Test
    void claimsThatShareACommandGetTheirOwnAnswers() {
        Scenarios.claimsThatShareARequestGetTheirOwnAnswers(uri("app:s3c%2Fr3t"));
    }

    @Test
    void aBusyClientNoticesThatTheDocumentsWereDeleted() {
        MongoCollection<Document> records = root.getDatabase("busy").getCollection(MongoRecords.COLLECTION);
        String uri = "mongodb://root:root-pw@" + server.address() + "/busy?authSource=admin";

        Scenarios.busyClientNoticesDeletionOfAllRecords(uri, () -> {
            records.deleteOne(new Document("_id", "busy/marker"));
            records.deleteMany(new Document());
        });
    }

    @Test
    void aLockAndAnUnlockOfANameInUseAreOneCommandEach() {
        List<String> commands = new CopyOnWriteArrayList<>();
        MongoClientSettings settings = MongoClientSettings.builder()
                .applyConnectionString(new ConnectionString(uri("app:s3c%2Fr3t")))
                .addCommandListener(new CommandListener() {
                    @Override
                    public void commandStarted(CommandStartedEvent event) {
                        commands.add(event.getCommandName());
                    }
                })
                .build();
        try (MongoClient client = MongoClients.create(settings);
                BareStore store = new BareStore(MongoStores.of(client, "shop"), "count", Duration.ofSeconds(1), WAIT)) {
            Poll.until("a lock and an unlock without a read", () -> {
                commands.clear();
                Claim claim = store.exclusive("a");
                store.claim(claim);
                store.release(claim);
                return Optional.of(commands).filter(List.of("findAndModify", "update")::equals);
            });
        }
    }

    @Test
    void aPageEndsEvenIfItHasOnlyDeletedRecords() {
        StoreContext context = new StoreContext("scan", "0123456789abcdef", WAIT, WAIT, false, null);
        root.getDatabase("scan")
                .getCollection(MongoRecords.COLLECTION)
                .insertMany(IntStream.range(0, 6000)
                        .mapToObj(i -> new Document("_id", "scan/deleted" + i).append("version", 1L))
                        .toList());
        try (MongoRecords records = new MongoRecords(root, "scan", () -> {}, context, new Redactor(""))) {
            records.compareAndSet("present", VersionedRecord.ABSENT, RecordContent.of("text"));

            Page<VersionedRecord> first = records.scan("", null);
            Page<VersionedRecord> second = records.scan("", first.next());

            assertThat(first.items()).isEmpty();
            assertThat(second.items()).extracting(VersionedRecord::key).containsExactly("present");
            assertThat(second.next()).isNull();
        }
    }

    @Test
    void aServerThatRestartsEmptyLetsNoSecondHolderIn() throws InterruptedException {
        try (MongoServer own = MongoServer.start()) {
            Scenarios.lossOfDataLetsNoSecondHolderIn(own.uri(), own::restartEmpty);

            try (MongoClient client = MongoClients.create(own.uri())) {
                assertThat(client.getDatabase("baton")
                                .getCollection(MongoRecords.COLLECTION)
                                .listIndexes())
                        .anyMatch(index -> index.containsKey("expireAfterSeconds"));
            }
        }
    }

    @Test
    void theFenceRefusesAHolderOnceItsSuccessorHasRead() throws InterruptedException {
        MongoCollection<Document> stock = root.getDatabase("shop").getCollection("stock");
        stock.insertOne(new Document("_id", 1).append("left", 5));
        MongoFence<Document> fence = MongoFence.on(stock);
        try (Baton baton = Baton.connect("mem:mongo-fence")) {
            Hold stale = baton.multiLock("$a.b", "0").acquire(WAIT);
            assertThat(fence.update(stale, 1, Updates.inc("left", -1))).containsEntry("left", 4);
            stale.close();

            try (Hold successor = baton.lock("$a.b").acquire(WAIT)) {
                assertThat(fence.find(successor, 1)).containsEntry("left", 4);

                assertThatThrownBy(() -> fence.update(stale, 1, Updates.set("left", 0)))
                        .isInstanceOf(StaleTokenException.class);
                assertThatThrownBy(() -> fence.delete(stale, 1)).isInstanceOf(StaleTokenException.class);
                assertThat(fence.find(successor, 1)).containsEntry("left", 4);
                assertThat(fence.find(successor, new Document("$gt", 0))).isNull();
                assertThat(fence.delete(successor, 1)).isTrue();
            }
            try (Hold reader = baton.readWriteLock("c").readLock().acquire(WAIT)) {
                assertThatIllegalArgumentException().isThrownBy(() -> fence.find(reader, 1));
            }
        }
    }
}
