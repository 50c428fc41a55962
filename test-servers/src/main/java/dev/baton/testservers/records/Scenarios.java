package dev.baton.testservers.records;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreProvider;
import dev.baton.testkit.BareStore;
import dev.baton.testkit.Poll;
import dev.baton.testkit.servers.Server;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What every store on records must get through. Each throws {@link AssertionError} if the store fails it. */
public final class Scenarios {
    private static final Duration WAIT = Duration.ofSeconds(60);
    private static final Duration SHORT_LEASE = Duration.ofSeconds(4);

    private Scenarios() {}

    /** Sets a namespace up with a short lease, so that clients with a long one need not wait for theirs to pass. */
    public static void createNamespace(String uri, String namespace) {
        new BareStore(storeAt(uri), namespace, Duration.ofSeconds(1), WAIT).close();
    }

    /** A hold outlasts the loss of the leader, nobody else gets in meanwhile, and the next token is greater. */
    public static void holdOutlastsFailover(Cluster cluster, Consumer<Server> loseLeader) throws InterruptedException {
        createNamespace(cluster.uri(), "default");
        try (Baton first = Baton.builder().store(cluster.uri()).lease(WAIT).connect();
                Baton second = Baton.builder().store(cluster.uri()).lease(WAIT).connect()) {
            Hold hold = first.lock("failover").acquire(WAIT);

            loseLeader.accept(cluster.leader());
            second.lock("proof of a new leader").acquire(WAIT).close();

            CompletableFuture<Hold> next = second.lock("failover").acquireAsync(WAIT);
            first.lock("proof of a new leader").acquire(WAIT).close();
            assertTrue(hold.isValid() && !next.isDone(), "Only the first holder is in");
            hold.close();
            try (Hold successor = Poll.join(next, WAIT)) {
                assertTrue(successor.token() > hold.token(), "The token has risen");
            }
        }
    }

    /** After the server has lost everything, a successor gets in only when the holder is invalid, with a greater token. */
    public static void lossOfDataLetsNoSecondHolderIn(String uri, Runnable loseData) throws InterruptedException {
        Duration lease = Duration.ofSeconds(8);
        try (BareStore holder = new BareStore(storeAt(uri), "loss", lease, WAIT);
                Baton successor = Baton.builder()
                        .store(uri)
                        .namespace("loss")
                        .lease(SHORT_LEASE)
                        .connect()) {
            long asked = System.nanoTime();
            Answer.Granted granted = (Answer.Granted) holder.attempt("name");

            loseData.run();

            try (Hold hold = successor.lock("name").acquire(WAIT)) {
                assertTrue(System.nanoTime() - asked > granted.trust().toNanos(), "The holder's time is over");
                assertTrue(hold.token() > granted.grant() * 1024, "The token has risen");
            }
        }
    }

    /** A client that keeps trying to get a lock is not let in when all records are deleted between two of its calls. */
    public static void busyClientNoticesDeletionOfAllRecords(String uri, Runnable deleteAll) {
        createNamespace(uri, "busy");
        try (BareStore holder = new BareStore(storeAt(uri), "busy", WAIT, WAIT);
                BareStore busy = new BareStore(storeAt(uri), "busy", WAIT, WAIT)) {
            assertInstanceOf(Answer.Granted.class, holder.attempt("name"));
            assertInstanceOf(Answer.Busy.class, busy.attempt("name"));

            CompletableFuture<Void> deletion = CompletableFuture.runAsync(deleteAll);
            Answer answer = Poll.until(
                    "the deletion to show",
                    () -> Stream.generate(() -> busy.attempt("name"))
                            .limit(100)
                            .filter(next -> !(next instanceof Answer.Busy))
                            .findFirst());
            deletion.join();

            assertInstanceOf(Answer.Paused.class, answer);
        }
    }

    /** Claims on many names share requests. Each still gets its own answer, and a greater grant than the one before. */
    public static void claimsThatShareARequestGetTheirOwnAnswers(String uri) {
        createNamespace(uri, "shared");
        try (BareStore holder = new BareStore(storeAt(uri), "shared", WAIT, WAIT);
                BareStore other = new BareStore(storeAt(uri), "shared", WAIT, WAIT)) {
            List<String> names =
                    IntStream.range(0, 60).mapToObj(i -> "name " + i).toList();
            IntStream.range(0, 4).forEach(i -> holder.attempt(names.get(15 * i + 7)));
            long[] grants = new long[names.size()];
            for (int round = 0; round < 3; round++) {
                List<Claim> claims = names.stream().map(other::exclusive).toList();
                List<CompletableFuture<Answer>> answers = claims.stream()
                        .map(claim -> other.store.claim(claim, false))
                        .toList();
                for (int i = 0; i < names.size(); i++) {
                    Answer answer = Poll.join(answers.get(i), WAIT);
                    assertTrue(answer instanceof Answer.Granted == (i % 15 != 7), names.get(i) + " got " + answer);
                    if (answer instanceof Answer.Granted granted) {
                        assertTrue(granted.grant() > grants[i], "The grant number has risen");
                        grants[i] = granted.grant();
                    }
                }
                claims.stream().map(other.store::release).toList().forEach(released -> Poll.join(released, WAIT));
            }
        }
    }

    /** A client works again after the selector thread of its HTTP client has ended, as it does when the heap is full. */
    public static void clientOutlivesItsSelectorThread(String uri) throws InterruptedException {
        ThreadGroup group = new ThreadGroup("client");
        BareStore client = CompletableFuture.supplyAsync(
                        () -> new BareStore(storeAt(uri), "selector", Duration.ofSeconds(1), WAIT.dividedBy(6)),
                        task -> new Thread(group, task).start())
                .join();
        try (client) {
            Thread[] threads = new Thread[100];
            Thread selector = Arrays.stream(threads, 0, group.enumerate(threads))
                    .filter(thread -> thread.getName().endsWith("SelectorManager"))
                    .findFirst()
                    .orElseThrow();
            selector.interrupt();
            selector.join(WAIT.toMillis());

            assertTrue(!selector.isAlive(), "The selector thread has ended");
            assertInstanceOf(Answer.Granted.class, client.attempt("name"));
        }
    }

    /** A client that starts after a holder's lease has run out gets the lock with its first attempt. */
    public static void newClientFindsDeadHoldersLockFree(String uri) throws InterruptedException {
        try (BareStore dead = new BareStore(storeAt(uri), "dead", Duration.ofSeconds(1), WAIT)) {
            assertInstanceOf(Answer.Granted.class, dead.attempt("name"));
        }
        Thread.sleep(4000);
        try (BareStore fresh = new BareStore(storeAt(uri), "dead", SHORT_LEASE, WAIT)) {
            assertInstanceOf(Answer.Granted.class, fresh.attempt("name"));
        }
    }

    private static StoreFactory storeAt(String uri) {
        return ServiceLoader.load(StoreProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.schemes().contains(uri.substring(0, uri.indexOf(':'))))
                .findFirst()
                .orElseThrow()
                .at(uri);
    }
}
