package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.inspect.Inspector;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.StoredClaim;
import dev.baton.testkit.servers.Route;
import dev.baton.testservers.redis.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** What Baton costs the server, counted rather than timed. Runs alone, because it counts threads too. */
@Isolated
class FootprintTest extends RedisTestBase {
    private final RedisServer server = own(RedisServer.start());
    private final String uri = Uris.with(server.uri(), NO_GUARD);

    private static List<Claim> onManyNames(BareClient client, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> client.exclusive("order:" + i))
                .toList();
    }

    private void assertOnlyTheMarkerIsLeft() {
        assertThat(server.values("KEYS", "*")).containsExactly("baton:{default}");
        assertThat(server.call("HLEN", "baton:{default}")).isEqualTo("2");
        assertThat(server.call("TTL", "baton:{default}")).isEqualTo("-1");
    }

    @Test
    void aHundredThousandNamesAreListedInSmallPagesAndLeaveNothing() {
        BareClient client = own(new BareClient(uri));
        List<Claim> claims = onManyNames(client, 100_000);
        client.claimAll(claims);

        List<String> listed = new ArrayList<>();
        String cursor = null;
        do {
            Page<StoredClaim> page = join(client.store.list("order:", cursor));
            assertThat(page.items().size()).isLessThan(1_000);
            page.items().forEach(stored -> listed.add(stored.claim().name()));
            cursor = page.next();
        } while (cursor != null);
        joinAll(claims.stream().map(client.store::release).toList());

        assertThat(listed.size()).isEqualTo(claims.size());
        assertThat(listed.stream().distinct().count()).isEqualTo(claims.size());
        assertThat(calls(server, "evalsha"))
                .as("script calls for 200,000 concurrent operations")
                .isLessThan(100_000);
        assertOnlyTheMarkerIsLeft();
    }

    @Test
    void noOperationWalksALongQueue() {
        BareClient client = own(new BareClient(uri));
        List<Claim> queue =
                IntStream.range(0, 10_000).mapToObj(i -> client.exclusive(NAME)).toList();

        client.claimAll(queue);
        assertThat(joinAll(client.store.renew(queue.subList(1, queue.size()))))
                .hasOnlyElementsOfType(Answer.Waiting.class);
        Claim last = queue.get(queue.size() - 1);
        joinAll(queue.subList(0, queue.size() - 1).stream()
                .map(client.store::release)
                .toList());
        assertThat(client.renew(last)).isInstanceOf(Answer.Granted.class);
        client.release(last);

        assertThat(calls(server, "hget")).isLessThan(10L * queue.size());
        assertOnlyTheMarkerIsLeft();
    }

    @Test
    void whatADeadClientLeftIsSwept() {
        Duration lease = Duration.ofSeconds(1);
        try (BareClient dead = new BareClient(uri, lease)) {
            dead.claimAll(onManyNames(dead, 2_000));
            dead.claimAll(onManyNames(dead, 100));
            join(dead.store.cells().orElseThrow().compareAndSet("latch", null, "0", lease));
        }

        own(new BareClient(uri, lease));

        eventually(this::assertOnlyTheMarkerIsLeft);
    }

    @Test
    void waitingOnManyNamesAndCellsTakesOneConnectionAndLeavesNoSubscription() {
        Route route = own(server.route());
        BareClient holder = own(new BareClient(uri));
        BareClient waiter = own(new BareClient(Uris.with(route.uri(), NO_GUARD)));
        Cells cells = waiter.store.cells().orElseThrow();
        holder.claimAll(onManyNames(holder, 1_000));

        waiter.claimAll(onManyNames(waiter, 1_000));
        List<Cells.Watch> watches = IntStream.range(0, 50)
                .mapToObj(i -> cells.watch("latch:" + i, () -> {}))
                .toList();
        eventually(() -> assertThat(server.values("PUBSUB", "CHANNELS")).hasSize(2 + 50));
        watches.forEach(Cells.Watch::close);

        eventually(() -> assertThat(server.values("PUBSUB", "CHANNELS")).hasSize(2));
        assertThat(route.totalConnections()).isEqualTo(1);
        waiter.close();
        eventually(() -> assertThat(route.openConnections()).isZero());
    }

    @Test
    void lookingWritesNothingAndDoesNotWaitForTheGuard() {
        try (Inspector inspector = builder(Uris.with(server.uri(), "guard=1h")).inspect()) {
            assertThat(inspector.show(NAME).lock().isFree()).isTrue();
            assertThat(inspector.locks("")).isEmpty();
            assertThat(inspector.latches("")).isEmpty();
            assertThat(inspector.diagnose()).isNotEmpty();
        }

        assertThat(server.info("rdb_changes_since_last_save")).isEqualTo("0");
    }

    @Test
    void aClosedClientLeavesNoThread() {
        List<Thread> before = List.copyOf(Thread.getAllStackTraces().keySet());
        Baton baton = connect(uri);
        hold(baton, NAME).close();
        List<Thread> started = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("(baton-redis|lettuce).*") && !before.contains(thread))
                .toList();

        baton.close();

        assertThat(started).hasSize(2);
        eventually(() -> assertThat(started).noneMatch(Thread::isAlive));
    }
}
