package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Patience.LEASE;
import static dev.baton.testkit.contract.Patience.PATIENCE;
import static dev.baton.testkit.contract.Patience.assertPending;
import static dev.baton.testkit.contract.Patience.join;
import static dev.baton.testkit.contract.Patience.throughout;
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
    default void aWriterWaitsForTheLastReader(Stage s) throws InterruptedException {
        Hold first = read(s.a, s).acquire(PATIENCE);
        Hold second = read(s.b, s).acquire(PATIENCE);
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
    default void allReadersBehindAWriterEnterTogether(Stage s) throws InterruptedException {
        Hold writer = Mutex.WRITE_LOCK.acquire(s.a, s.name);
        List<CompletableFuture<Hold>> readers = Stream.of(s.a, s.b, s.b, s.c, s.d)
                .map(client -> read(client, s).acquireAsync(PATIENCE))
                .toList();
        assertPending(CompletableFuture.anyOf(readers.toArray(CompletableFuture[]::new)));

        writer.close();

        List<Hold> holds = readers.stream().map(Patience::join).toList();
        assertThat(holds).allMatch(Hold::isValid);
        holds.forEach(Hold::close);
        s.awaitFree(s.name);
    }

    @Check
    @Check.Lengthy
    default void aDowngradeLetsNoWriterInAndIsStillRenewed(Stage s) throws InterruptedException {
        Hold writing = Mutex.WRITE_LOCK.acquire(s.brief, s.name);
        CompletableFuture<Hold> writer = Mutex.WRITE_LOCK.acquireAsync(s.b, s.name);
        assertPending(writer);

        Hold reading = read(s.brief, s).acquire(PATIENCE);
        writing.close();

        throughout(LEASE.multipliedBy(2), () -> {
            assertThat(reading.isValid()).isTrue();
            assertThat(writer).isNotDone();
        });
        reading.close();
        join(writer).close();
    }

    @Check
    default void aDowngradeLetsOtherReadersIn(Stage s) throws InterruptedException {
        Hold writing = Mutex.WRITE_LOCK.acquire(s.a, s.name);
        CompletableFuture<Hold> other = read(s.b, s).acquireAsync(PATIENCE);

        try (Hold reading = read(s.a, s).acquire(PATIENCE)) {
            assertPending(other);
            writing.close();

            join(other).close();
            assertThat(reading.isValid()).isTrue();
        }
    }

    @Check
    default void anUpgradeIsRefusedAndTheReaderKeepsItsHold(Stage s) throws InterruptedException {
        try (Hold reading = read(s.a, s).acquire(PATIENCE)) {
            assertThatIllegalStateException().isThrownBy(() -> Mutex.WRITE_LOCK.acquire(s.a, s.name));
            assertThat(Mutex.WRITE_LOCK.lock(s.a, s.name).tryLock()).isFalse();
            Patience.eventually(() -> assertThat(read(s.a, s).isLocked()).isTrue());
            assertThat(Mutex.WRITE_LOCK.lock(s.b, s.name).isLocked()).isFalse();

            assertThat(reading.isValid()).isTrue();
        }
        Mutex.WRITE_LOCK.assertFree(s.b, s.name);
    }

    @Check
    default void mixedReadersAndWritersNeverMeet(Stage s) {
        int writerWeight = 100;
        AtomicInteger inside = new AtomicInteger();

        s.onEach(List.of(s.a, s.b, s.c), 2, (client, worker) -> {
            for (int i = 0; i < 6; i++) {
                boolean writes = (worker + i) % 3 == 0;
                int weight = writes ? writerWeight : 1;
                DistributedLock lock = writes ? Mutex.WRITE_LOCK.lock(client, s.name) : read(client, s);
                lock.call(PATIENCE, hold -> {
                    assertThat(inside.addAndGet(weight)).isLessThanOrEqualTo(writerWeight);
                    Thread.sleep(2);
                    return inside.addAndGet(-weight);
                });
            }
        });
    }

    static DistributedLock read(Baton client, Stage s) {
        return client.readWriteLock(s.name).readLock();
    }
}
