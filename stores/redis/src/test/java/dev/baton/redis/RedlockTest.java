package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.redis.internal.connection.ClientSettings;
import dev.baton.redis.internal.connection.Guard;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.store.RedisStore;
import dev.baton.redis.internal.topology.SingleServer;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoredClaim;
import dev.baton.testkit.BareStore;
import dev.baton.testkit.Link;
import dev.baton.testkit.servers.Route;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.RedlockServers;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

class RedlockTest extends RedisTestBase {
    private final RedlockServers servers = own(RedlockServers.start(5));
    private final List<RedisServer> nodes = servers.servers();
    private final Route route = own(servers.route());

    private Link linkTo(int... indexes) {
        return new Link(
                IntStream.of(indexes).mapToObj(i -> route.to(nodes.get(i))).toList());
    }

    /** Returns the part of a Redlock client that talks to one server. */
    private BareStore clientOfOnly(RedisServer node, Duration guardTime) {
        StoreFactory factory = context -> {
            RedisRuntime runtime = new RedisRuntime(
                    context, new Guard(guardTime, true), new ClientSettings(ClientOptions.create(), null));
            RedisStore store = new RedisStore(
                    runtime,
                    (same, listener) -> new SingleServer(
                            same, listener, RedisURI.create(node.uri()), "Redlock on 5 servers", info -> {}));
            store.awaitStartup();
            return store;
        };
        return own(new BareStore(factory, "default", Duration.ofMinutes(10), LONG_WAIT));
    }

    /** Counts the fields besides the format, the marker and the topology. */
    private int recordsOn(int index) {
        return Integer.parseInt(nodes.get(index).call("HLEN", "baton:{default}")) - 3;
    }

    @Test
    @Execution(CONCURRENT)
    void twoOfFiveMayDieButNotThree() {
        Baton baton = connect(servers.uri(), SHORT_GUARD);
        Contention contention = own(new Contention(NAME, List.of(baton, connect(servers.uri(), SHORT_GUARD))));
        contention.awaitProgress();
        // Connecting waits out only a majority's pauses, and this hold must be on every server.
        nodes.forEach(node -> clientOfOnly(node, Duration.ofSeconds(5)).close());
        Hold listed = hold(baton, "listed");

        nodes.get(0).kill();
        nodes.get(1).kill();
        contention.awaitProgress();

        Baton late = connect(servers.uri(), SHORT_GUARD);
        assertThat(late.inspector().locks("listed")).hasSize(1);
        assertThat(late.inspector().diagnose())
                .anyMatch(
                        finding -> finding.check().equals("quorum") && finding.severity() == Finding.Severity.WARNING);
        assertThat(listed.isValid()).isTrue();
        nodes.get(2).kill();
        assertThatThrownBy(() -> late.lock("other").tryLock()).isInstanceOf(StoreUnavailableException.class);
    }

    @Test
    @Execution(CONCURRENT)
    void aServerThatMissesItsPageOfAListingHidesNoName() {
        BareClient client = own(new BareClient(Uris.with(route.uri(), NO_GUARD)));
        client.claim(client.exclusive(NAME));
        eventually(() -> assertThat(IntStream.range(0, 5).map(this::recordsOn)).allMatch(records -> records > 0));
        linkTo(0).stall();
        Page<StoredClaim> page = join(client.store.list("", null));
        linkTo(0).resume();
        // Where only three can answer, the first server is among them.
        linkTo(3, 4).refuse();

        List<StoredClaim> listed = new ArrayList<>(page.items());
        while (page.next() != null) {
            page = join(client.store.list("", page.next()));
            listed.addAll(page.items());
        }

        assertThat(listed).extracting(stored -> stored.claim().name()).containsExactly(NAME);
    }

    @Test
    @Execution(CONCURRENT)
    void whatIsLeftOfAClaimThatFailedIsWithdrawnAndNotRenewed() {
        BareClient client = own(new BareClient(Uris.with(route.uri(), NO_GUARD)));
        Claim failed = client.exclusive(NAME);
        clientOfOnly(nodes.get(0), Duration.ZERO).claim(failed);
        linkTo(3, 4).refuse();

        assertThat(client.renew(failed)).isInstanceOf(Answer.Gone.class);
        assertThat(recordsOn(0)).isZero();
    }

    @Test
    @Execution(CONCURRENT)
    void aSlowServerIsHeardWhenItsVoteDecides() {
        BareClient client = own(new BareClient(Uris.with(route.uri(), NO_GUARD)));
        linkTo(3, 4).refuse();
        Claim held = client.exclusive(NAME);
        client.claim(held);
        linkTo(3, 4).heal();
        linkTo(2).delay(Duration.ofMillis(400));

        assertThat(client.renew(held)).isInstanceOf(Answer.Granted.class);
    }

    @Test
    @Execution(CONCURRENT)
    void oneOfTheHoldersThreeServersRestartsEmpty() {
        Baton holder = connect(route.uri(), SHORT_GUARD);
        Baton successor = connect(servers.uri(), SHORT_GUARD);
        linkTo(3, 4).refuse();
        Hold old = hold(holder, NAME);

        linkTo(0, 1, 2).stall();
        nodes.get(0).restartEmpty();

        join(succeed(old, successor, NAME));
    }

    @Test
    @Execution(CONCURRENT)
    void aClientThatAlwaysWantsTheLockAgainLetsARivalIn() {
        BareClient greedy = own(new BareClient(Uris.with(servers.uri(), NO_GUARD)));
        Claim claim = greedy.exclusive(NAME);
        greedy.claim(claim);
        CompletableFuture<Hold> rival =
                connect(servers.uri(), NO_GUARD).lock(NAME).acquireAsync(LONG_WAIT);

        // The release and the next claim leave together, as they do at the end of a turn with local waiters.
        for (int turn = 0; turn < 1_000 && !rival.isDone(); turn++) {
            LockSupport.parkNanos(20_000_000);
            greedy.store.release(claim);
            claim = greedy.exclusive(NAME);
            greedy.claim(claim);
        }

        assertThat(rival).isCompleted();
    }

    /** The request timeout is so long that waiting for the silent server would time the test out. */
    @Test
    @Execution(CONCURRENT)
    void aSilentServerIsNotWaitedForAndItsLateGrantIsUndone() {
        BareClient client = own(new BareClient(Uris.with(route.uri(), NO_GUARD)));
        Claim claim = client.exclusive(NAME);
        linkTo(4).stall();

        assertThat(client.claim(claim)).isInstanceOf(Answer.Granted.class);
        assertThat(client.renew(claim)).isInstanceOf(Answer.Granted.class);
        client.release(claim);

        String marker = nodes.get(4).call("HGET", "baton:{default}", "marker");
        route.heal();
        eventually(() -> {
            assertThat(nodes.get(4).call("HGET", "baton:{default}", "marker")).isNotEqualTo(marker);
            assertThat(recordsOn(4)).isZero();
        });
    }

    @Test
    @Execution(CONCURRENT)
    void aSplitVoteIsWithdrawnWithoutWaitingForASilentServer() {
        BareClient client = own(new BareClient(Uris.with(route.uri(), NO_GUARD)));
        for (int i = 0; i < 2; i++) {
            BareStore other = clientOfOnly(nodes.get(i), Duration.ZERO);
            other.claim(other.exclusive(NAME));
        }
        linkTo(4).stall();

        assertThat(client.claim(client.exclusive(NAME))).isInstanceOf(Answer.Busy.class);

        eventually(() -> assertThat(recordsOn(2) + recordsOn(3)).isZero());
    }

    @Test
    @Execution(CONCURRENT)
    void tokensRiseWhenTheServerWithTheGreatestNumbersLeavesTheMajority() {
        BareStore fast = clientOfOnly(nodes.get(0), Duration.ZERO);
        Claim any = fast.exclusive("any");
        long inAnHour = ((Answer.Granted) fast.claim(any)).grant() + 3_600_000_000L;
        join(((RedisStore) fast.store).renumber(any, inAnHour));
        Baton first = connect(route.uri(), NO_GUARD);
        linkTo(3, 4).refuse();
        Hold old = hold(first, NAME);
        assertThat(old.token()).isGreaterThan(inAnHour * 1024);
        old.close();

        nodes.get(0).kill();

        join(succeed(old, connect(servers.uri(), NO_GUARD), NAME));
    }

    @Test
    @Execution(CONCURRENT)
    void whenNoMajorityMayVoteARivalsDoomedClaimDoesNotMeanBusy() {
        BareClient client = own(new BareClient(Uris.with(servers.uri(), SHORT_GUARD)));
        BareStore rival = clientOfOnly(nodes.get(3), Duration.ofSeconds(5));
        rival.claim(rival.exclusive(NAME));
        nodes.get(0).kill();

        nodes.get(1).call("FLUSHALL");
        nodes.get(2).call("FLUSHALL");

        assertThat(client.claim(client.exclusive(NAME))).isInstanceOf(Answer.Paused.class);
        assertThat(join(client.store.status()).pausedFor()).isPositive();
    }

    @Test
    @Execution(CONCURRENT)
    void aServerThatKeepsForgettingDoesNotHoldUpConnecting() {
        CompletableFuture<Baton> connected = CompletableFuture.supplyAsync(
                () -> connect(servers.uri(), SHORT_GUARD), task -> new Thread(task).start());

        eventually(() -> {
            nodes.get(0).call("FLUSHALL");
            assertThat(connected).isDone();
        });

        assertThat(hold(join(connected), NAME).isValid()).isTrue();
    }
}
