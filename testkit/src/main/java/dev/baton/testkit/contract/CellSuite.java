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
    default void aCellChangesOnlyFromTheExpectedValue(Fixture s) {
        Cell absent = join(s.x.cells().read(s.name));
        assertThat(absent.value()).isNull();
        assertThat(absent.remembersSince()).isBeforeOrEqualTo(absent.now());

        assertThat(swap(s.x, s.name, "guess", "0")).isNull();
        assertThat(swap(s.x, s.name, null, "one")).isEqualTo("one");
        assertThat(swap(s.y, s.name, null, "2")).isEqualTo("one");
        assertThat(swap(s.y, s.name, "ONE", "3")).isEqualTo("one");
        assertThat(swap(s.y, s.name, "one", "4")).isEqualTo("4");
        assertThat(join(s.x.cells().read(s.name)).value()).isEqualTo("4");
        assertThat(swap(s.x, s.name, "4", null)).isNull();
        assertThat(join(s.y.cells().read(s.name)).value()).isNull();
    }

    @Check
    default void oneOfManyRacingWritesToACellWins(Fixture s) {
        List<CompletableFuture<Cell>> writes = IntStream.range(0, 10)
                .mapToObj(i -> (i % 2 == 0 ? s.x : s.y).cells().compareAndSet(s.name, null, "v" + i, null))
                .toList();

        assertThat(writes.stream().map(write -> join(write).value()).distinct())
                .singleElement()
                .isNotNull();
    }

    @Check
    default void aCellTakesTheLongestKeyAndValue(Fixture s) {
        String key = s.name + "/".repeat(520 - s.name.length());
        String value = "'\"\\%".repeat(128 * 1024).substring(1);

        assertThat(value.equals(swap(s.x, key, null, value))).isTrue();
        assertThat(swap(s.y, key, value, null)).isNull();
    }

    @Check
    default void cellsAreKeyedExactlyAndListedByPrefix(Fixture s) {
        List<String> keys = NameSuite.lookalikes().stream().map(s::name).toList();
        swap(s.x, s.name + "-outside", null, "other");
        IntStream.range(0, keys.size())
                .mapToObj(i -> s.x.cells().compareAndSet(keys.get(i), null, "v" + i, null))
                .toList()
                .forEach(Await::join);

        assertThat(list(s, s.name("")))
                .hasSameSizeAs(keys)
                .allSatisfy(cell -> assertThat(cell.value()).isEqualTo("v" + keys.indexOf(cell.key())));
        assertThat(s.y.inspect(keys.get(0))).as("the queue of the same name").isEmpty();
    }

    @Check
    @Check.Lengthy
    default void aCellIsDroppedAfterItsTimeUnlessALaterWriteKeepsIt(Fixture s) {
        Duration keep = Await.LEASE;
        join(s.x.cells().compareAndSet(s.name("kept"), null, "1", keep));
        assertThat(swap(s.x, s.name("kept"), "1", "2")).isEqualTo("2");
        long written = System.nanoTime();
        join(s.x.cells().compareAndSet(s.name("dropped"), null, "3", keep));

        eventually(() ->
                assertThat(join(s.y.cells().read(s.name("dropped"))).value()).isNull());

        assertThat(since(written)).isGreaterThan(keep.minusMillis(100));
        assertThat(list(s, s.name)).extracting(Cell::value).containsExactly("2");
        assertThat(swap(s.y, s.name("dropped"), null, "4")).isEqualTo("4");
    }

    /** A watch may take a moment to begin, and may merge changes, so the cell is changed until both have noticed. */
    @Check
    default void everyWatcherOfACellHearsOfChanges(Fixture s) {
        AtomicInteger first = new AtomicInteger();
        AtomicInteger second = new AtomicInteger();
        AtomicInteger version = new AtomicInteger();
        swap(s.x, s.name, null, "0");
        Cells.Watch closedEarly = s.y.cells().watch(s.name, () -> {});
        s.closeLater(s.y.cells().watch(s.name, first::incrementAndGet));
        s.closeLater(s.y.cells().watch(s.name, second::incrementAndGet));
        closedEarly.close();

        eventually(() -> {
            swap(s.x, s.name, String.valueOf(version.get()), String.valueOf(version.incrementAndGet()));
            assertThat(Math.min(first.get(), second.get())).isGreaterThan(2);
        });
    }

    private static @Nullable String swap(
            BareClient client, String key, @Nullable String expected, @Nullable String value) {
        return join(client.cells().compareAndSet(key, expected, value, null)).value();
    }

    private static List<Cell> list(Fixture s, String prefix) {
        return BareClient.<Cell>pages(cursor -> s.y.cells().list(prefix, cursor)).stream()
                .flatMap(List::stream)
                .toList();
    }
}
