package dev.baton.redis;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreListener;
import dev.baton.testkit.servers.Route;
import dev.baton.testservers.redis.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** What the store does for long queues, and what it tells about them. */
@Execution(CONCURRENT)
class QueueTest extends RedisTestBase {
    private final RedisServer server = own(RedisServer.start());
    private final String uri = Uris.with(server.uri(), NO_GUARD);

    private record Grant(String claimId, int waiting) {}

    private final BlockingQueue<Grant> grants = new LinkedBlockingQueue<>();

    /** Opens a store with this client id, whose grants go to {@link #grants} if it listens. */
    private Store open(String clientId, boolean listens) {
        StoreListener listener = new StoreListener() {
            @Override
            public void granted(String claimId, long grant, String term, int waiting) {
                if (listens) {
                    grants.add(new Grant(claimId, waiting));
                }
            }

            @Override
            public void wake(String claimId) {}

            @Override
            public void wakeAll() {}
        };
        return own(new RedisStoreProvider()
                .at(uri)
                .open(new StoreContext("default", clientId, LONG_WAIT, LONG_WAIT, false, listener)));
    }

    private static List<Claim> exclusive(BareClient client, String name, int count) {
        return Stream.generate(() -> client.exclusive(name)).limit(count).toList();
    }

    @Test
    void aCloneWithTheSameClientIdWaitsAndHearsOfItsGrant() throws InterruptedException {
        String id = "0123456789abcdef";
        Store original = open(id, false);
        Store clone = open(id, true);
        Claim held = new Claim(NAME, id + "-a", 1, 1, "");
        join(original.claim(held, true));
        assertThat(join(clone.claim(new Claim(NAME, id + "-b", 1, 1, ""), true)))
                .isInstanceOf(Answer.Waiting.class);
        join(original.claim(new Claim(NAME, id + "-c", 1, 1, ""), true));

        join(original.release(held));

        assertThat(grants.poll(30, SECONDS)).isEqualTo(new Grant(id + "-b", 1));
    }

    @Test
    void aGrantCountsTheWaitersEvenAfterAnOlderClientHasWrittenTheQueue() {
        BareClient client = own(new BareClient(uri));
        List<Claim> claims = exclusive(client, NAME, 5);
        assertThat(((Answer.Granted) client.claimAll(claims).get(0)).waiting()).isZero();
        assertThat(((Answer.Granted) client.renew(claims.get(0))).waiting()).isEqualTo(4);

        // Version 0.1.0 writes the record without its last nine bytes.
        String cut = "redis.call('HSET', KEYS[1], ARGV[1], string.sub(redis.call('HGET', KEYS[1], ARGV[1]), 1, -10))";
        server.call("EVAL", cut + " return 1", "1", "baton:{default}", "n" + NAME);
        client.release(claims.get(2));

        assertThat(((Answer.Granted) client.renew(claims.get(0))).waiting()).isEqualTo(3);
    }

    @Test
    void aSweepLooksAtOnlyAPartOfALongQueue() {
        BareClient client = own(new BareClient(uri));
        client.claimAll(exclusive(client, NAME, 5_000));
        client.close();
        server.call("CONFIG", "RESETSTAT");

        own(new BareClient(uri, Duration.ofMillis(200)));

        // The bucket has about twenty pages, so this is more than one pass.
        eventually(() -> assertThat(calls(server, "hscan")).isGreaterThan(25));
        assertThat(calls(server, "hget")).isLessThan(1_000);
    }

    @Test
    void deadWaitersBehindALiveOneAreSwept() {
        BareClient live = own(new BareClient(uri));
        live.claimAll(exclusive(live, NAME, 150));
        try (BareClient dead = new BareClient(uri, Duration.ofSeconds(1))) {
            dead.claimAll(exclusive(dead, NAME, 300));
        }
        live.claim(live.exclusive(NAME));

        own(new BareClient(uri, Duration.ofSeconds(1)));

        // The format, the marker and the queue are the other three fields.
        eventually(() -> assertThat(server.call("HLEN", "baton:{default}")).isEqualTo("154"));
    }

    @Test
    void aRenewalOvertakesACrowdOfNewClaimsButNotItsOwnClaim() {
        Route route = own(server.route());
        BareClient client = own(new BareClient(Uris.with(route.uri(), NO_GUARD)));
        Claim held = client.exclusive(NAME);
        client.claim(held);
        List<Claim> crowd = exclusive(client, NAME, 5_000);
        AtomicInteger answered = new AtomicInteger();

        route.stall();
        crowd.forEach(claim -> client.store.claim(claim, true).thenRun(answered::incrementAndGet));
        List<CompletableFuture<Answer>> renewals = client.store.renew(List.of(held, crowd.get(4_999)));
        CompletableFuture<Integer> answeredBefore = renewals.get(0).thenApply(answer -> answered.get());
        route.resume();

        assertThat(join(answeredBefore)).isLessThan(1_000);
        assertThat(join(renewals.get(1))).isInstanceOf(Answer.Waiting.class);
    }
}
