package dev.baton.testservers.records;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.spi.Answer;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreProvider;
import dev.baton.testkit.BareStore;
import dev.baton.testkit.Poll;
import dev.baton.testkit.servers.Server;
import java.time.Duration;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What every store on records must get through. Each throws {@link AssertionError} if the store fails it. */
public final class Scenarios {
    private static final Duration WAIT = Duration.ofSeconds(60);
    private static final Duration SHORT_LEASE = Duration.ofSeconds(4);

    private Scenarios() {}

    /** A hold outlasts the loss of the leader, nobody else gets in meanwhile, and the next token is greater. */
    public static void holdOutlastsFailover(Cluster cluster, Consumer<Server> loseLeader) throws InterruptedException {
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
