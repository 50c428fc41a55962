package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.assertPending;
import static dev.baton.testkit.contract.Await.assertThroughout;
import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.Baton;
import dev.baton.DistributedLock;
import dev.baton.Hold;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Readers share a lock, and a writer excludes everybody else. */
interface ReadWriteSuite {

    @Check
    default void aWriterWaitsForTheLastReader(Fixture test) throws InterruptedException {
        Hold first = read(test.a, test).acquire(LONGEST_WAIT);
        Hold second = read(test.b, test).acquire(LONGEST_WAIT);
        assertThat(first.isExclusive()).isFalse();
        CompletableFuture<Hold> writer = Mutex.WRITE_LOCK.acquireAsync(test.c, test.name);

        first.close();
        assertPending(writer);
        second.close();

        try (Hold hold = join(writer)) {
            assertThat(hold.token()).isGreaterThan(first.token()).isGreaterThan(second.token());
            assertThat(read(test.a, test).tryLock()).isFalse();
        }
    }

    @Check
    default void allReadersBehindAWriterAcquireTogether(Fixture test) throws InterruptedException {
        Hold writer = Mutex.WRITE_LOCK.acquire(test.a, test.name);
        List<CompletableFuture<Hold>> readers = Stream.of(test.a, test.b, test.b, test.c, test.d)
                .map(client -> read(client, test).acquireAsync(LONGEST_WAIT))
                .toList();
        assertPending(CompletableFuture.anyOf(readers.toArray(CompletableFuture[]::new)));

        writer.close();

        List<Hold> holds = readers.stream().map(Await::join).toList();
        assertThat(holds).allMatch(Hold::isValid);
        holds.forEach(Hold::close);
        test.awaitFree(test.name);
    }

    @Check
    @Check.Slow
    default void aDowngradedHoldExcludesWritersAndIsStillRenewed(Fixture test) throws InterruptedException {
        Hold writing = Mutex.WRITE_LOCK.acquire(test.shortLease, test.name);
        CompletableFuture<Hold> writer = Mutex.WRITE_LOCK.acquireAsync(test.b, test.name);
        assertPending(writer);

        Hold reading = read(test.shortLease, test).acquire(LONGEST_WAIT);
        writing.close();

        assertThroughout(LEASE.multipliedBy(2), () -> {
            assertThat(reading.isValid()).isTrue();
            assertThat(writer).isNotDone();
        });
        reading.close();
        join(writer).close();
    }

    @Check
    default void aDowngradeAdmitsOtherReaders(Fixture test) throws InterruptedException {
        Hold writing = Mutex.WRITE_LOCK.acquire(test.a, test.name);
        CompletableFuture<Hold> other = read(test.b, test).acquireAsync(LONGEST_WAIT);

        try (Hold reading = read(test.a, test).acquire(LONGEST_WAIT)) {
            assertPending(other);
            writing.close();

            join(other).close();
            assertThat(reading.isValid()).isTrue();
        }
    }

    @Check
    default void anUpgradeIsRefusedAndTheReaderKeepsItsHold(Fixture test) throws InterruptedException {
        try (Hold reading = read(test.a, test).acquire(LONGEST_WAIT)) {
            assertThatIllegalStateException().isThrownBy(() -> Mutex.WRITE_LOCK.acquire(test.a, test.name));
            assertThat(Mutex.WRITE_LOCK.lock(test.a, test.name).tryLock()).isFalse();
            Await.eventually(() -> assertThat(read(test.a, test).isLocked()).isTrue());
            assertThat(Mutex.WRITE_LOCK.lock(test.b, test.name).isLocked()).isFalse();

            assertThat(reading.isValid()).isTrue();
        }
        Mutex.WRITE_LOCK.assertFree(test.b, test.name);
    }

    @Check
    default void aWriterNeverOverlapsAnotherHolder(Fixture test) {
        int writerWeight = 100;
        AtomicInteger inside = new AtomicInteger();

        test.runOnEach(List.of(test.a, test.b, test.c), 2, (client, worker) -> {
            for (int i = 0; i < 6; i++) {
                boolean writes = (worker + i) % 3 == 0;
                int weight = writes ? writerWeight : 1;
                DistributedLock lock = writes ? Mutex.WRITE_LOCK.lock(client, test.name) : read(client, test);
                lock.call(LONGEST_WAIT, hold -> {
                    assertThat(inside.addAndGet(weight)).isLessThanOrEqualTo(writerWeight);
                    Thread.sleep(2);
                    return inside.addAndGet(-weight);
                });
            }
        });
    }

    static DistributedLock read(Baton client, Fixture test) {
        return client.readWriteLock(test.name).readLock();
    }
}
