package dev.baton.support.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.LimitExceededException;
import dev.baton.StoreSetupException;
import dev.baton.internal.memory.MemoryServer;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreListener;
import dev.baton.support.queue.QueueRules;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordBackedStoreTest {
    private static final Duration LEASE = Duration.ofSeconds(10);

    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private final MemoryServer server = new MemoryServer(() -> now);
    private final List<String> granted = new ArrayList<>();
    private final Store store = open();

    private Store open() {
        return server.open(new StoreContext("test", "0123456789abcdef", LEASE, LEASE, false, new StoreListener() {
            @Override
            public void granted(String claimId, long grant, String term, int waiting) {
                granted.add(claimId);
            }

            @Override
            public void wake(String claimId) {}

            @Override
            public void wakeAll() {}
        }));
    }

    private static Claim claim(String name, int number) {
        return new Claim(name, "0123456789abcdef-" + number, Claim.LOCK_CAPACITY, Claim.LOCK_CAPACITY, "label");
    }

    private void deleteEverything() {
        server.scan("", null).items().forEach(record -> server.compareAndSet(record.key(), record.version(), null));
    }

    @Test
    void aLongQueueIsServedInOrder() {
        List<Claim> claims =
                IntStream.range(0, 20_000).mapToObj(i -> claim("a", i)).toList();
        claims.forEach(claim -> store.claim(claim, true).join());

        claims.forEach(claim -> store.release(claim).join());

        assertThat(granted).isEqualTo(claims.stream().skip(1).map(Claim::id).toList());
    }

    @Test
    void whatHasExpiredIsDeletedAlthoughNobodyUsesItsNameAgain() {
        store.claim(claim("abandoned", 1), true).join();
        store.cells().orElseThrow().compareAndSet("brief", null, "1", LEASE).join();
        store.cells().orElseThrow().compareAndSet("kept", null, "1", null).join();

        now = now.plusSeconds(60);
        store.claim(claim("used", 2), true).join();

        assertThat(server.scan("", null).items())
                .extracting(VersionedRecord::key)
                .containsExactly("cell/kept", "marker", "queue/used");
    }

    @Test
    void afterALossOfDataNoClientIsGrantedAnythingForALease() {
        Store other = open();
        Answer.Granted first = (Answer.Granted) store.claim(claim("a", 1), true).join();
        now = now.plusSeconds(1);
        deleteEverything();

        assertThat(other.claim(claim("a", 2), true).join()).isInstanceOf(Answer.Paused.class);
        assertThat(open().claim(claim("b", 3), false).join()).isInstanceOf(Answer.Paused.class);

        now = now.plusSeconds(9);
        assertThat(other.renew(List.of(claim("a", 2))).get(0).join()).isInstanceOf(Answer.Paused.class);
        now = now.plusSeconds(1);
        assertThat(other.renew(List.of(claim("a", 2))).get(0).join())
                .isInstanceOfSatisfying(
                        Answer.Granted.class, next -> assertThat(next.grant()).isGreaterThan(first.grant()));
    }

    @Test
    void aLossBetweenTwoCallsIsNoticedEvenIfNoTimeHasPassed() {
        Store other = open();
        store.claim(claim("a", 1), true).join();
        assertThat(other.claim(claim("a", 2), false).join()).isInstanceOf(Answer.Busy.class);

        deleteEverything();

        assertThat(other.claim(claim("a", 3), false).join()).isInstanceOf(Answer.Paused.class);
    }

    @Test
    void aNewNamespacePausesForTheLongestLeaseOfTheClientsThatConnectMeanwhile() {
        deleteEverything();
        ServerClock clock = new ServerClock(() -> 1000 * ServerClock.micros(now), Duration.ZERO);
        Function<Integer, DataLossGuard> connect = leaseSeconds -> {
            Duration lease = Duration.ofSeconds(leaseSeconds);
            StoreContext context = new StoreContext("test", "0123456789abcdef", lease, LEASE, false, null);
            DataLossGuard guard = new DataLossGuard(server, clock, context, true);
            guard.refresh();
            return guard;
        };

        DataLossGuard first = connect.apply(30);
        assertThat(first.pause().remaining()).hasSeconds(30);
        now = now.plusSeconds(28);
        first.refresh();
        assertThat(connect.apply(40).pause().remaining()).hasSeconds(12);

        now = now.plusSeconds(2);
        first.confirm(server.read("queue/a"), true);
        assertThat(first.pause().remaining()).hasSeconds(10);

        now = now.plusSeconds(10);
        assertThat(connect.apply(90).pause()).isNull();
    }

    @Test
    void aWatchThatDoesNotReportThisClientsOwnWriteIsReplaced() {
        List<RecordStore.Watcher> opened = new ArrayList<>();
        RecordStore withSilentWatch = (RecordStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {RecordStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("watch")) {
                        opened.add((RecordStore.Watcher) arguments[0]);
                        return (Cells.Watch) () -> {};
                    }
                    return method.invoke(server, arguments);
                });
        ServerClock clock = new ServerClock(() -> 0, Duration.ZERO);
        StoreContext context = new StoreContext("test", "0123456789abcdef", LEASE, LEASE, false, null);
        DataLossGuard guard = new DataLossGuard(server, clock, context, false);
        Dispatcher dispatcher = new Dispatcher(null, clock, server.limits(), LEASE, true, null);
        WatchManager manager =
                new WatchManager(withSilentWatch, dispatcher, guard, clock, (key, version, content) -> {}, () -> {});
        manager.open();

        VersionedRecord reported = guard.write(() -> server.createQueue("queue/a", RecordContent.of("")));
        manager.tick(true);
        opened.get(0).changed(reported.key(), reported.version(), reported.content());
        guard.write(() -> server.createQueue("queue/b", RecordContent.of("")));
        manager.tick(true);
        assertThat(manager.isOpen()).isTrue();

        manager.tick(true);
        assertThat(manager.isOpen()).isFalse();
    }

    @Test
    void aSlowClientGetsInBetweenTheHoldsOfAFastOne() {
        AtomicInteger writes = new AtomicInteger();
        RecordStore slow = (RecordStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {RecordStore.class}, (proxy, method, arguments) -> {
                    boolean ofQueue = arguments != null && arguments[0].equals("queue/a");
                    if (ofQueue && method.getName().equals("read")) {
                        store.claim(claim("a", writes.get()), true).join();
                    } else if (ofQueue && writes.incrementAndGet() > 1) {
                        assertThat(writes).hasValueLessThan(10);
                        store.release(claim("a", writes.get() - 1)).join();
                    }
                    return method.getName().equals("watch") ? null : method.invoke(server, arguments);
                });
        StoreContext context = new StoreContext("test", "fedcba9876543210", LEASE, LEASE, false, null);
        Claim late = new Claim("a", "fedcba9876543210-1", Claim.LOCK_CAPACITY, Claim.LOCK_CAPACITY, "label");
        store.claim(claim("a", 1), true).join();

        Answer answer = RecordBackedStore.openInProcess(slow, context, () -> now)
                .claim(late, true)
                .join();

        assertThat(answer).isInstanceOf(Answer.Granted.class);
    }

    @Test
    void anotherFormatVersionIsRefused() {
        server.compareAndSet("marker", server.read("marker").version(), RecordContent.of("2 of a later release"));

        assertThatThrownBy(this::open).isInstanceOf(StoreSetupException.class).hasMessageContaining("format version");
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "10, 2", "30, 6"})
    void aNameTakesAsManyClientsAsItsRecordCanRenew(int leaseSeconds, int clients) {
        ServerClock clock = new ServerClock(() -> 0, Duration.ZERO);
        clock.observe(0, now);
        RecordStore.Limits limits = new RecordStore.Limits(1, 1, 2, 10_000, Duration.ZERO);
        Step step = new Step(server.read("queue/a"), clock, Duration.ofSeconds(leaseSeconds), limits);
        Function<String, Answer> claim = id -> QueueRules.claim(step, new Claim("a", id, 1, 1, "label"), true);
        for (int client = 0; client < clients; client++) {
            assertThat(claim.apply(client + "-a")).isNotNull();
            assertThat(claim.apply(client + "-b")).isNotNull();
        }

        assertThatThrownBy(() -> claim.apply("00-a"))
                .isInstanceOfSatisfying(
                        LimitExceededException.class, e -> assertThat(e.limit()).isEqualTo("clients per name"));
        assertThat(claim.apply("0-c")).isInstanceOf(Answer.Waiting.class);
    }

    @Test
    void aFullQueueRefusesNewClaimsButRenewsItsOwn() {
        ServerClock clock = new ServerClock(() -> 0, Duration.ZERO);
        clock.observe(0, now);
        Step step = new Step(server.read("queue/a"), clock, LEASE, new RecordStore.Limits(1, 1, 1, 200, Duration.ZERO));
        QueueRules.claim(step, claim("a", 1), true);
        QueueRules.claim(step, claim("a", 2), true);

        assertThatThrownBy(() -> QueueRules.claim(step, claim("a", 3), true))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("claims per name");
        assertThat(QueueRules.renew(step, claim("a", 2))).isInstanceOf(Answer.Waiting.class);
    }
}
