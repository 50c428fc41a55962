package dev.baton.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.Hold;
import dev.baton.StaleTokenException;
import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.RecordStore;
import dev.baton.testkit.Poll;
import dev.baton.testkit.servers.Route;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.EtcdCluster;
import dev.baton.testservers.records.Scenarios;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Needs(Program.ETCD)
@Execution(ExecutionMode.CONCURRENT)
class EtcdStoreTest {
    private static final Duration WAIT = Duration.ofSeconds(30);

    @Test
    void aHoldOutlastsALeaderThatIsCutOff() throws InterruptedException {
        try (EtcdCluster etcd = EtcdCluster.startWithPeerProxies(EtcdCluster.NO_FSYNC)) {
            Scenarios.holdOutlastsFailover(etcd, leader -> etcd.peersOf(leader).stall());
        }
    }

    @Test
    void aClusterThatRestartsEmptyLetsNoSecondHolderIn() throws InterruptedException {
        try (EtcdCluster etcd = EtcdCluster.startSingle(EtcdCluster.NO_FSYNC)) {
            Scenarios.lossOfDataLetsNoSecondHolderIn(etcd.uri(), etcd.leader()::restartEmpty);
        }
    }

    @Test
    void aBusyClientNoticesThatAllKeysWereDeleted() {
        try (EtcdCluster etcd = EtcdCluster.startSingle(EtcdCluster.NO_FSYNC)) {
            String allKeys = Json.write(Map.of("key", Json.bytes("/baton/"), "range_end", Json.bytes("/baton0")));
            Scenarios.busyClientNoticesDeletionOfAllRecords(
                    etcd.uri(), () -> etcd.leader().call("kv/deleterange", allKeys));
        }
    }

    @Test
    void claimsThatShareATransactionGetTheirOwnAnswers() {
        try (EtcdCluster etcd = EtcdCluster.startSingle(EtcdCluster.NO_FSYNC)) {
            Scenarios.claimsThatShareARequestGetTheirOwnAnswers(etcd.uri());
        }
    }

    /** Waiters also poll, so only a test of the watch itself can see that it is broken. */
    @Test
    void aWatchReportsAWriteAndEndsWhenItIsClosed() {
        try (EtcdCluster etcd = EtcdCluster.startSingle(EtcdCluster.NO_FSYNC)) {
            EtcdUri uri = EtcdUri.parse(etcd.uri());
            Gateway gateway = new Gateway(uri, uri.newClient(), WAIT);
            CompletableFuture<String> change = new CompletableFuture<>();
            CompletableFuture<Boolean> end = new CompletableFuture<>();
            EtcdWatch watch = new EtcdWatch(gateway, "/watched/", new RecordStore.Watcher() {
                @Override
                public void changed(String key, long version, RecordContent content) {
                    change.complete(key + " is " + content.text());
                }

                @Override
                public void ended() {
                    end.complete(true);
                }
            });

            new Transactions(gateway, "/watched/marker").compareAndSet("/watched/key", 0, "new");
            assertThat(Poll.join(change, WAIT)).isEqualTo("key is new");
            assertThat(end).isNotDone();

            watch.close();
            assertThat(Poll.join(end, WAIT)).isTrue();
        }
    }

    @Test
    void aClientOutlivesItsSelectorThread() throws InterruptedException {
        try (EtcdCluster etcd = EtcdCluster.startSingle(EtcdCluster.NO_FSYNC)) {
            Scenarios.clientOutlivesItsSelectorThread(etcd.uri());
        }
    }

    @Test
    void aNewClientOnAClusterThatRestartedEmptyWaitsUntilTheHolderIsInvalid() throws InterruptedException {
        try (EtcdCluster etcd = EtcdCluster.startSingle(EtcdCluster.NO_FSYNC)) {
            BatonBuilder builder = Baton.builder().store(etcd.uri()).lease(Duration.ofSeconds(8));
            try (Route link = etcd.route();
                    Baton holder = Baton.builder()
                            .store(link.uri())
                            .lease(Duration.ofSeconds(8))
                            .shutdownGrace(Duration.ZERO)
                            .connect()) {
                Hold earlier = holder.lock("a").acquire(WAIT);
                link.refuse();
                etcd.leader().restartEmpty();

                try (Baton fresh = builder.connect();
                        Hold later = fresh.lock("a").acquire(WAIT)) {
                    assertThat(earlier.isValid()).isFalse();
                    assertThat(later.token()).isGreaterThan(earlier.token());
                }
            }
        }
    }

    @Test
    void aNewClientFindsADeadHoldersLockFree() throws InterruptedException {
        try (EtcdCluster etcd = EtcdCluster.startSingle(EtcdCluster.NO_FSYNC)) {
            Scenarios.newClientFindsDeadHoldersLockFree(etcd.uri());
        }
    }

    @Test
    void anIdleClientWritesNothingAndTokensRiseThroughCompaction() throws InterruptedException {
        try (EtcdCluster etcd = EtcdCluster.startSingle(EtcdCluster.NO_FSYNC);
                Baton baton = Baton.builder()
                        .store(etcd.uri())
                        .lease(Duration.ofSeconds(4))
                        .connect()) {
            long first = baton.lock("a").call(WAIT, Hold::token);
            assertThat(baton.inspector().locks("")).isEmpty();
            long revision = etcd.leader().revision();
            etcd.leader().call("kv/compaction", "{\"revision\":" + revision + ",\"physical\":true}");

            Thread.sleep(7000);

            assertThat(etcd.leader().revision()).isEqualTo(revision);
            long second = baton.lock("a").call(WAIT, Hold::token);
            assertThat(second).isGreaterThan(first);
            assertThat(baton.inspector().diagnose()).allMatch(finding -> finding.severity() == Finding.Severity.OK);
        }
    }

    @Test
    void aFullDatabaseNamesTheCure() {
        try (EtcdCluster etcd = EtcdCluster.startSingle(EtcdCluster.NO_FSYNC, "--quota-backend-bytes=1")) {
            assertThatThrownBy(() -> Baton.connect(etcd.uri()))
                    .isInstanceOf(StoreSetupException.class)
                    .hasMessageContaining("--auto-compaction-retention");
        }
    }

    @Test
    void theFenceRefusesAHolderOnceItsSuccessorHasRead() throws InterruptedException {
        try (EtcdCluster etcd = EtcdCluster.startSingle(EtcdCluster.NO_FSYNC);
                Baton baton = Baton.connect("mem:etcd-fence")) {
            EtcdFence fence = EtcdFence.on(etcd.uri());
            String[] names = IntStream.range(0, 50).mapToObj(i -> "name " + i).toArray(String[]::new);
            Hold stale = baton.multiLock(names).acquire(WAIT);
            assertThat(fence.get(stale, "/stock")).isNull();
            fence.put(stale, "/stock", "fünf");
            stale.close();

            try (Hold successor = baton.lock("name 7").acquire(WAIT)) {
                assertThat(fence.get(successor, "/stock")).isEqualTo("fünf");

                assertThatThrownBy(() -> fence.put(stale, "/stock", "0"))
                        .isInstanceOf(StaleTokenException.class)
                        .hasMessageContaining("name 7");
                assertThat(fence.get(successor, "/stock")).isEqualTo("fünf");
                fence.delete(successor, "/stock");
                assertThat(fence.get(successor, "/stock")).isNull();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "etcd://user@db, needs both parts",
        "etcd://db?ca=x, Write etcds://",
        "etcds://db?cert=x, Unknown option"
    })
    void aMalformedUriSaysWhatIsWrong(String uri, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EtcdUri.parse(uri))
                .withMessageContaining(cause);
    }
}
