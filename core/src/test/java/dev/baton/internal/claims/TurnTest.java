package dev.baton.internal.claims;

import static dev.baton.support.Durations.FOREVER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.LockKind;
import dev.baton.LockTimeoutException;
import dev.baton.internal.claims.Client.Call;
import dev.baton.internal.codec.Label;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The mechanisms that save hand-overs and wake-ups, and their bounds. */
class TurnTest {
    private static final LockSpec LOCK = LockSpec.lock("x", LockKind.EXCLUSIVE);
    private static final LockSpec READ = LockSpec.lock("x", LockKind.READ);
    private static final LockSpec PERMIT = new LockSpec("x", LockKind.SEMAPHORE, 1, 3);

    private final World world = new World();
    private final Client a = new Client(world);
    private final Client b = new Client(world);

    /** Runs a thread that holds for 0.1 ms, stays away for the given time, and starts again. It notes each token. */
    private void loop(Client client, Duration away, List<Long> tokens) {
        Call call = client.block(LOCK);
        call.result.thenAccept(hold -> {
            tokens.add(hold.token());
            client.schedule(
                    100_000,
                    () -> call.release().thenRun(() -> {
                        client.queues.releaseReturned(LOCK);
                        client.schedule(away.toNanos(), () -> loop(client, away, tokens));
                    }));
        });
    }

    private List<Long> runClients(int clients, Duration away) {
        List<Long> tokens = new ArrayList<>();
        for (int i = 0; i < clients; i++) {
            Client client = new Client(world);
            client.network.fate = message -> 100_000;
            loop(client, away, tokens);
        }
        world.pass(ofSeconds(2));
        return tokens.subList(tokens.size() / 2, tokens.size());
    }

    private static double holdsPerGrant(List<Long> tokens) {
        return (double) tokens.size()
                / tokens.stream()
                        .map(token -> token / Label.TOKENS_PER_GRANT)
                        .distinct()
                        .count();
    }

    @Test
    void aClaimIsKeptForAThreadThatComesStraightBackWhileOthersWait() {
        assertThat(holdsPerGrant(runClients(3, ofNanos(1000)))).isBetween(50.0, 200.0);
    }

    @Test
    void aClaimIsKeptBetweenTwoClientsAlthoughEachGrantCountsNoWaiter() {
        assertThat(holdsPerGrant(runClients(2, ofNanos(1000)))).isBetween(50.0, 200.0);
    }

    @Test
    void theLockIsFreeAfterAReleaseIfThePreviousHolderDidNotComeBack() {
        Call mine = a.block(LOCK);
        for (int round = 0; round < 6; round++) {
            world.pass(ofMillis(1));
            Call other = b.block(LOCK);
            world.pass(ofMillis(30));
            CompletableFuture<Call> next = mine.release().thenApply(free -> {
                a.queues.releaseReturned(LOCK);
                return a.block(LOCK);
            });
            world.pass(ofMillis(30));
            other.release();
            world.pass(ofMillis(30));
            mine = next.getNow(null);
        }
        a.network.calls.clear();

        CompletableFuture<Boolean> freeOnReturn = mine.release().thenApply(free -> world.store.isEmpty());
        world.pass(ofMillis(10));

        assertThat(a.network.calls).containsExactly("renew", "release");
        assertThat(freeOnReturn).isCompletedWithValue(true);
    }

    @Test
    void aClaimIsNotKeptForAThreadThatStaysAway() {
        assertThat(holdsPerGrant(runClients(30, ofMillis(2)))).isEqualTo(1);
    }

    @Test
    void aClaimIsNotKeptForAThreadThatTakesAlmostAsLongAsAHandOver() {
        assertThat(holdsPerGrant(runClients(4, ofNanos(300_000)))).isEqualTo(1);
    }

    @Test
    void aKeptClaimIsGivenUpIfNobodyComesBackAndAtOnceWhenTheClientCloses() {
        for (boolean closing : List.of(false, true)) {
            Call first = new Client(world).block(LOCK);
            Call holder = a.block(LOCK);
            Call next = a.block(LOCK);
            Call other = b.block(LOCK);
            world.pass(ofMillis(2));
            first.release();
            world.pass(ofMillis(2));
            for (int i = 0; i < 4; i++) {
                holder.release();
                holder = next;
                next = a.block(LOCK);
                world.pass(ofNanos(1_100_000));
            }
            next.waiter.cancel();
            assertThat(holder.release()).as("no release to wait for").isDone();

            if (closing) {
                a.queues.stopKeepingClaims();
            }
            world.pass(ofMillis(1));
            assertThat(other.holds()).isEqualTo(closing);

            world.pass(ofMillis(5));
            assertThat(other.holds()).isTrue();
            other.release();
            world.pass(ofSeconds(1));
        }
    }

    @Test
    void aClaimIsNeverKeptWhileNobodyWaits() {
        assertThat(holdsPerGrant(runClients(1, ofNanos(1000)))).isEqualTo(1);
    }

    @Test
    void turnsAreShorterWhenManyProcessesWait() {
        assertThat(holdsPerGrant(runClients(30, ofNanos(1000)))).isBetween(20.0, 40.0);
    }

    @Test
    void aTurnServesTheCallersThatWaitedBeforeItBeganButIsStillBounded() {
        Call first = new Client(world).lock("x", FOREVER);
        List<Call> calls = Stream.generate(() -> a.lock("x", FOREVER)).limit(30).toList();
        calls.forEach(call -> call.result.thenRun(() -> a.schedule(1_000_000, call::release)));
        for (int i = 0; i < 30; i++) {
            new Client(world).lock("x", FOREVER);
        }
        world.pass(ofMillis(2));

        first.release();
        world.pass(ofMillis(100));

        assertThat(calls).filteredOn(call -> call.hold() != null).hasSize(20);
    }

    @Test
    void aTurnGoesOnWhileNobodyWaitsAndEndsSoonAfterSomeoneDoes() {
        List<Call> calls =
                Stream.generate(() -> a.lock("x", FOREVER)).limit(200).toList();
        calls.forEach(call -> call.result.thenRun(() -> a.schedule(1_000_000, call::release)));
        world.pass(ofMillis(100));
        assertThat(a.network.calls).containsOnlyOnce("claim");

        Call other = b.lock("x", FOREVER);
        world.pass(ofMillis(22));

        assertThat(other.holds()).isTrue();
    }

    @Test
    void aRunningThreadGoesAgainUntilTheFirstWaiterHasWaitedAMillisecond() {
        Call running = a.block(LOCK);
        world.pass(ofMillis(2));
        Call parked = a.block(LOCK);

        running.release();
        running = a.block(LOCK);
        assertThat(running.holds()).isTrue();

        world.pass(ofMillis(1));
        running.release();
        assertThat(parked.holds()).isTrue();
    }

    @Test
    void theFirstWaiterTakesTheLockIfNobodyOvertakesIt() {
        Call running = a.block(LOCK);
        world.pass(ofMillis(2));
        Call parked = a.block(LOCK);

        running.release();
        world.pass(ofNanos(Client.WAKE_UP));

        assertThat(parked.holds()).isTrue();
    }

    @Test
    void readersThatComeTogetherShareOneClaim() {
        List<Call> readers =
                Stream.generate(() -> a.call(READ, FOREVER)).limit(5000).toList();
        world.pass(Client.LEASE.multipliedBy(2));

        assertThat(readers).allMatch(Call::holds);
        assertThat(world.store.queue("x")).hasSize(1);
    }

    @Test
    void aSteadyStreamOfReadersLetsAWriterIn() {
        List<Call> rush = Stream.generate(() -> a.call(READ, FOREVER)).limit(5).toList();
        world.pass(ofMillis(2));
        rush.subList(1, 5).forEach(Call::release);
        Call reader = rush.get(0);
        Call writer = b.lock("x", FOREVER);
        while (reader.holds()) {
            assertThat(world.nanos()).isLessThan(ofMillis(25).toNanos());
            Call next = a.call(READ, FOREVER);
            reader.release();
            reader = next;
            world.pass(ofNanos(200_000));
        }
        world.pass(ofMillis(1));

        assertThat(world.nanos())
                .as("the readers have had their turn")
                .isGreaterThan(ofMillis(15).toNanos());
        assertThat(writer.holds()).isTrue();
    }

    @Test
    void outsideARushAReaderQueuesBehindAWaitingWriterHoweverSoonItComes() {
        a.call(READ, FOREVER);
        world.pass(ofMillis(1));
        b.lock("x", FOREVER);

        Call late = a.call(READ, FOREVER);
        world.pass(ofSeconds(1));

        assertThat(late.result).isNotDone();
    }

    @Test
    void fortyThousandCallersOfASemaphoreNeedOnlyAsManyClaimsAsThereArePermits() {
        List<Call> calls =
                Stream.generate(() -> a.call(PERMIT, FOREVER)).limit(40_000).toList();
        calls.forEach(call -> call.result.thenRun(() -> a.schedule(100_000, call::release)));
        world.pass(ofMillis(10));
        assertThat(world.store.queue("x")).hasSize(3);

        world.pass(ofSeconds(2));

        assertThat(calls).allMatch(call -> call.hold() != null);
        assertThat(a.network.calls).hasSizeLessThan(1000);
    }

    @Test
    void ofTwoCallersThatDoNotWaitOneGetsTheLastPermitInWhateverOrderTheRepliesCome() {
        b.call(new LockSpec("x", LockKind.SEMAPHORE, 2, 3), FOREVER);
        world.pass(ofMillis(2));
        Iterator<Long> replyDelays = List.of(5_000_000L, Network.HOP).iterator();
        a.network.fate =
                message -> message == Network.Message.REPLY && replyDelays.hasNext() ? replyDelays.next() : Network.HOP;

        Call first = a.call(PERMIT, Duration.ZERO);
        Call second = a.call(PERMIT, Duration.ZERO);
        world.pass(ofMillis(10));

        assertThat(first.holds()).isTrue();
        assertThat(second.failure()).isInstanceOf(LockTimeoutException.class);
    }
}
