package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.assertPending;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.Baton;
import dev.baton.DistributedLock;
import dev.baton.Hold;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Readers share, and a writer is alone. */
interface ReadWriteSuite {

    @Check
    default void aWriterWaitsForTheLastReader(Fixture s) throws InterruptedException {
        Hold first = read(s.a, s).acquire(LONGEST_WAIT);
        Hold second = read(s.b, s).acquire(LONGEST_WAIT);
        assertThat(first.isExclusive()).isFalse();
        CompletableFuture<Hold> writer = Mutex.WRITE_LOCK.acquireAsync(s.c, s.name);

        first.close();
        assertPending(writer);
        second.close();

        try (Hold hold = join(writer)) {
            assertThat(hold.token()).isGreaterThan(first.token()).isGreaterThan(second.token());
            assertThat(read(s.a, s).tryLock()).isFalse();
        }
    }

    @Check
    default void allReadersBehindAWriterEnterTogether(Fixture s) throws InterruptedException {
        Hold writer = Mutex.WRITE_LOCK.acquire(s.a, s.name);
        List<CompletableFuture<Hold>> readers = Stream.of(s.a, s.b, s.b, s.c, s.d)
                .map(client -> read(client, s).acquireAsync(LONGEST_WAIT))
                .toList();
        assertPending(CompletableFuture.anyOf(readers.toArray(CompletableFuture[]::new)));

        writer.close();

        List<Hold> holds = readers.stream().map(Await::join).toList();
        assertThat(holds).allMatch(Hold::isValid);
        holds.forEach(Hold::close);
        s.awaitFree(s.name);
    }

    @Check
    @Check.Lengthy
    default void aDowngradeLetsNoWriterInAndIsStillRenewed(Fixture s) throws InterruptedException {
        Hold writing = Mutex.WRITE_LOCK.acquire(s.brief, s.name);
        CompletableFuture<Hold> writer = Mutex.WRITE_LOCK.acquireAsync(s.b, s.name);
        assertPending(writer);

        Hold reading = read(s.brief, s).acquire(LONGEST_WAIT);
        writing.close();

        throughout(LEASE.multipliedBy(2), () -> {
            assertThat(reading.isValid()).isTrue();
            assertThat(writer).isNotDone();
        });
        reading.close();
        join(writer).close();
    }

    @Check
    default void aDowngradeLetsOtherReadersIn(Fixture s) throws InterruptedException {
        Hold writing = Mutex.WRITE_LOCK.acquire(s.a, s.name);
        CompletableFuture<Hold> other = read(s.b, s).acquireAsync(LONGEST_WAIT);

        try (Hold reading = read(s.a, s).acquire(LONGEST_WAIT)) {
            assertPending(other);
            writing.close();

            join(other).close();
            assertThat(reading.isValid()).isTrue();
        }
    }

    @Check
    default void anUpgradeIsRefusedAndTheReaderKeepsItsHold(Fixture s) throws InterruptedException {
        try (Hold reading = read(s.a, s).acquire(LONGEST_WAIT)) {
            assertThatIllegalStateException().isThrownBy(() -> Mutex.WRITE_LOCK.acquire(s.a, s.name));
            assertThat(Mutex.WRITE_LOCK.lock(s.a, s.name).tryLock()).isFalse();
            Await.eventually(() -> assertThat(read(s.a, s).isLocked()).isTrue());
            assertThat(Mutex.WRITE_LOCK.lock(s.b, s.name).isLocked()).isFalse();

            assertThat(reading.isValid()).isTrue();
        }
        Mutex.WRITE_LOCK.assertFree(s.b, s.name);
    }

    @Check
    default void mixedReadersAndWritersNeverMeet(Fixture s) {
        int writerWeight = 100;
        AtomicInteger inside = new AtomicInteger();

        s.onEach(List.of(s.a, s.b, s.c), 2, (client, worker) -> {
            for (int i = 0; i < 6; i++) {
                boolean writes = (worker + i) % 3 == 0;
                int weight = writes ? writerWeight : 1;
                DistributedLock lock = writes ? Mutex.WRITE_LOCK.lock(client, s.name) : read(client, s);
                lock.call(LONGEST_WAIT, hold -> {
                    assertThat(inside.addAndGet(weight)).isLessThanOrEqualTo(writerWeight);
                    Thread.sleep(2);
                    return inside.addAndGet(-weight);
                });
            }
        });
    }

    static DistributedLock read(Baton client, Fixture s) {
        return client.readWriteLock(s.name).readLock();
    }
}
