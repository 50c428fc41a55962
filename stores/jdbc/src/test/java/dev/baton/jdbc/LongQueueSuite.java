package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static dev.baton.jdbc.Waits.eventually;
import static dev.baton.jdbc.Waits.join;
import static dev.baton.jdbc.Waits.joinAll;
import static dev.baton.spi.Claim.LOCK_CAPACITY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoredClaim;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Queues that are longer than the part that a transaction reads, and batches of many names. */
interface LongQueueSuite extends Sandboxed.Source {

    @Sandboxed
    default void aReleaseGrantsEveryReaderThatFitsAndNobodyBehindThem(Sandbox db) {
        Bare writers = new Bare(db, LONG_LEASE);
        Bare readers = new Bare(db, LONG_LEASE);
        Claim first = writers.queue(1, "name", LOCK_CAPACITY).get(0);
        List<Claim> early = readers.queue(300, "name", 1);
        Claim second = writers.queue(1, "name", LOCK_CAPACITY).get(0);
        List<Claim> late = readers.queue(5, "name", 1);

        writers.release(first);

        eventually(() -> assertThat(readers.notices).hasSameSizeAs(early));
        assertThat(writers.renew(second)).isInstanceOf(Answer.Waiting.class);
        assertThat(readers.claim(readers.shared("name"))).isInstanceOf(Answer.Waiting.class);
        joinAll(early.stream().map(readers.store::release).toList());
        assertThat(writers.renew(second)).isInstanceOf(Answer.Granted.class);
        assertThat(joinAll(readers.store.renew(late))).hasOnlyElementsOfType(Answer.Waiting.class);
    }

    @Sandboxed
    default void aNewcomerDoesNotOvertakeAWaiterBehindManyExpiredClaims(Sandbox db) throws SQLException {
        Bare dead = new Bare(db, LONG_LEASE);
        Bare live = new Bare(db, LONG_LEASE);
        dead.queue(200, "name", LOCK_CAPACITY);
        Claim waiter = live.queue(1, "name", LOCK_CAPACITY).get(0);
        db.execute("UPDATE baton_claim SET expires_at = 1 WHERE id NOT IN ('marker', '" + waiter.id() + "')");

        assertThat(live.claim(live.exclusive("name"))).isInstanceOf(Answer.Waiting.class);

        assertThat(live.renew(waiter)).isInstanceOf(Answer.Granted.class);
        assertThat(db.countClaims()).isEqualTo(2);
    }

    @Sandboxed
    default void longQueuesHideNoOtherNameOfTheirBatch(Sandbox db) {
        Bare client = new Bare(db, LONG_LEASE);
        List<Claim> deep = List.of(
                client.queue(150, "a", LOCK_CAPACITY).get(149),
                client.queue(150, "b", LOCK_CAPACITY).get(149),
                client.queue(2, "c", LOCK_CAPACITY).get(1));

        assertThat(joinAll(client.store.renew(deep))).hasOnlyElementsOfType(Answer.Waiting.class);
        client.release(deep.get(0));

        assertThat(join(client.store.inspect("a")))
                .hasSize(149)
                .extracting(StoredClaim::claim)
                .doesNotContain(deep.get(0));
    }

    @Sandboxed
    default void manyRenewalsShareAFewStatements(Sandbox db) {
        AtomicInteger writes = new AtomicInteger();
        Bare client = new Bare(
                db, JdbcStores.of(Tap.on(db, sql -> writes.addAndGet(sql.contains("INTO ") ? 1 : 0))), LONG_LEASE);
        List<Claim> claims = IntStream.range(0, 1000)
                .mapToObj(i -> client.exclusive("name" + i))
                .toList();
        client.claimAll(claims);
        writes.set(0);

        assertThat(joinAll(client.store.renew(claims))).hasOnlyElementsOfType(Answer.Granted.class);

        assertThat(writes).hasValueBetween(2, 100);
    }

    @Sandboxed
    default void anOperationDoesNotReadAllTheHoldersOfItsName(Sandbox db) {
        AtomicInteger rows = new AtomicInteger();
        Bare client = new Bare(db, JdbcStores.of(Tap.countingRows(db, rows)), LONG_LEASE);
        List<Claim> readers = client.queue(1500, "name", 1);
        rows.set(0);

        assertThat(client.claim(client.shared("name"))).isInstanceOf(Answer.Granted.class);
        assertThat(client.renew(readers.get(700))).isInstanceOf(Answer.Granted.class);
        assertThat(client.attempt("name")).isInstanceOf(Answer.Busy.class);
        client.release(readers.get(0));

        // The sweeper may add a page of 500 rows.
        assertThat(rows).hasValueLessThan(1400);
    }

    @Sandboxed
    default void aSemaphoreWithManyHoldersGrantsExactlyItsPermitsWhoeverReleasesThem(Sandbox db) {
        int permits = 400;
        List<Bare> clients = List.of(new Bare(db, LONG_LEASE), new Bare(db, LONG_LEASE));
        Random random = new Random(1);
        List<Claim> queue = new ArrayList<>();
        for (int round = 0; round < 30; round++) {
            Bare client = clients.get(random.nextInt(2));
            List<Claim> added = Stream.generate(() -> client.weighing("name", 1 + random.nextInt(2), permits))
                    .limit(round == 0 ? 260 : random.nextInt(30))
                    .toList();
            client.claimAll(added);
            queue.addAll(added);
            Bare releaser = clients.get(random.nextInt(2));
            joinAll(Stream.generate(() -> queue.remove(random.nextInt(random.nextBoolean() ? 20 : queue.size())))
                    .limit(1 + random.nextInt(25))
                    .map(releaser.store::release)
                    .toList());

            int used = 0;
            List<StoredClaim> stored = join(client.store.inspect("name"));
            assertThat(stored).extracting(StoredClaim::claim).isEqualTo(queue);
            for (StoredClaim claim : stored) {
                used += claim.claim().weight();
                assertThat(claim.grant() != 0)
                        .as("round %d, weight %d", round, used)
                        .isEqualTo(used <= permits);
            }
        }
    }

    @Sandboxed
    default void aWriterBehindManyReadersIsGrantedWhenTheLastOfThemLeaves(Sandbox db) {
        Bare client = new Bare(db, LONG_LEASE);
        List<Claim> readers = new ArrayList<>(client.queue(600, "name", 1));
        Claim writer = client.queue(1, "name", LOCK_CAPACITY).get(0);
        Claim last = readers.remove(400);

        joinAll(readers.stream().map(client.store::release).toList());
        assertThat(client.renew(writer)).isInstanceOf(Answer.Waiting.class);

        client.release(last);
        assertThat(client.renew(writer)).isInstanceOf(Answer.Granted.class);
    }

    @Sandboxed
    default void aWaiterWhoseClaimHasVanishedIsTold(Sandbox db) throws SQLException {
        Bare client = new Bare(db, LONG_LEASE);
        Claim waiter = client.queue(2, "name", LOCK_CAPACITY).get(1);

        db.execute("DELETE FROM baton_claim WHERE id = '" + waiter.id() + "'");

        eventually(() -> assertThat(client.woken).containsExactly(waiter.id()));
    }
}
