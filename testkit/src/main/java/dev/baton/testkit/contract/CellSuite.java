package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.since;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Cell;
import dev.baton.spi.Cells;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rules of {@link Cells}. */
interface CellSuite {

    @Check
    default void aCellChangesOnlyFromTheExpectedValue(Fixture test) {
        Cell absent = join(test.storeA.cells().read(test.name));
        assertThat(absent.value()).isNull();
        assertThat(absent.remembersSince()).isBeforeOrEqualTo(absent.now());

        assertThat(compareAndSet(test.storeA, test.name, "guess", "0")).isNull();
        assertThat(compareAndSet(test.storeA, test.name, null, "one")).isEqualTo("one");
        assertThat(compareAndSet(test.storeB, test.name, null, "2")).isEqualTo("one");
        assertThat(compareAndSet(test.storeB, test.name, "ONE", "3")).isEqualTo("one");
        assertThat(compareAndSet(test.storeB, test.name, "one", "4")).isEqualTo("4");
        assertThat(join(test.storeA.cells().read(test.name)).value()).isEqualTo("4");
        assertThat(compareAndSet(test.storeA, test.name, "4", null)).isNull();
        assertThat(join(test.storeB.cells().read(test.name)).value()).isNull();
    }

    @Check
    default void oneOfManyRacingWritesToACellWins(Fixture test) {
        List<CompletableFuture<Cell>> writes = IntStream.range(0, 10)
                .mapToObj(i ->
                        (i % 2 == 0 ? test.storeA : test.storeB).cells().compareAndSet(test.name, null, "v" + i, null))
                .toList();

        assertThat(writes.stream().map(write -> join(write).value()).distinct())
                .singleElement()
                .isNotNull();
    }

    @Check
    default void aCellAcceptsTheLongestKeyAndValue(Fixture test) {
        String key = test.name + "/".repeat(520 - test.name.length());
        String value = "'\"\\%".repeat(128 * 1024).substring(1);

        assertThat(value.equals(compareAndSet(test.storeA, key, null, value))).isTrue();
        assertThat(compareAndSet(test.storeB, key, value, null)).isNull();
    }

    @Check
    default void similarKeysAreDistinctCellsAndAreListedByPrefix(Fixture test) {
        List<String> keys = NameSuite.similarNames().stream().map(test::name).toList();
        compareAndSet(test.storeA, test.name + "-outside", null, "other");
        IntStream.range(0, keys.size())
                .mapToObj(i -> test.storeA.cells().compareAndSet(keys.get(i), null, "v" + i, null))
                .toList()
                .forEach(Await::join);

        assertThat(list(test, test.name("")))
                .hasSameSizeAs(keys)
                .allSatisfy(cell -> assertThat(cell.value()).isEqualTo("v" + keys.indexOf(cell.key())));
        assertThat(test.storeB.inspect(keys.get(0)))
                .as("the queue of the same name")
                .isEmpty();
    }

    @Check
    @Check.Slow
    default void aCellExpiresUnlessALaterWriteRemovesItsTimeLimit(Fixture test) {
        Duration keep = Await.LEASE;
        join(test.storeA.cells().compareAndSet(test.name("kept"), null, "1", keep));
        assertThat(compareAndSet(test.storeA, test.name("kept"), "1", "2")).isEqualTo("2");
        long written = System.nanoTime();
        join(test.storeA.cells().compareAndSet(test.name("dropped"), null, "3", keep));

        eventually(() -> assertThat(
                        join(test.storeB.cells().read(test.name("dropped"))).value())
                .isNull());

        assertThat(since(written)).isGreaterThan(keep.minusMillis(100));
        assertThat(list(test, test.name)).extracting(Cell::value).containsExactly("2");
        assertThat(compareAndSet(test.storeB, test.name("dropped"), null, "4")).isEqualTo("4");
    }

    /** A watch may start late and may merge changes, so the test changes the cell until both watchers are notified. */
    @Check
    default void everyWatcherOfACellIsNotifiedOfChanges(Fixture test) {
        AtomicInteger first = new AtomicInteger();
        AtomicInteger second = new AtomicInteger();
        AtomicInteger version = new AtomicInteger();
        compareAndSet(test.storeA, test.name, null, "0");
        Cells.Watch closedEarly = test.storeB.cells().watch(test.name, () -> {});
        test.closeLater(test.storeB.cells().watch(test.name, first::incrementAndGet));
        test.closeLater(test.storeB.cells().watch(test.name, second::incrementAndGet));
        closedEarly.close();

        eventually(() -> {
            compareAndSet(
                    test.storeA, test.name, String.valueOf(version.get()), String.valueOf(version.incrementAndGet()));
            assertThat(Math.min(first.get(), second.get())).isGreaterThan(2);
        });
    }

    private static @Nullable String compareAndSet(
            BareClient client, String key, @Nullable String expected, @Nullable String value) {
        return join(client.cells().compareAndSet(key, expected, value, null)).value();
    }

    private static List<Cell> list(Fixture test, String prefix) {
        return BareClient.<Cell>pages(cursor -> test.storeB.cells().list(prefix, cursor)).stream()
                .flatMap(List::stream)
                .toList();
    }
}
