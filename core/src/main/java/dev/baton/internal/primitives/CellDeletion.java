package dev.baton.internal.primitives;

import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Cells;
import java.util.function.BiPredicate;

/** Deletes a cell whose value the caller does not know. */
public final class CellDeletion {
    private CellDeletion() {}

    /**
     * Deletes the cell, and returns whether it existed. If the cell changes meanwhile, the new value is deleted too, provided
     * that {@code isSame} says that it still stands for the same thing as the first.
     */
    public static boolean delete(StoreCalls calls, Cells cells, String key, BiPredicate<String, String> isSame) {
        String first = calls.once(() -> cells.read(key)).value();
        String current = first;
        while (first != null && current != null && isSame.test(first, current)) {
            String expected = current;
            current = calls.once(() -> cells.compareAndSet(key, expected, null, null))
                    .value();
        }
        return first != null;
    }
}
