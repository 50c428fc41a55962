package dev.baton.internal.primitives;

import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Cells;
import java.util.function.Function;

/** Deletes a cell whose value the caller does not know. */
public final class CellDeletion {
    private CellDeletion() {}

    /**
     * Deletes the cell, and returns whether it existed. If the cell changes meanwhile, the new value is deleted too, but only
     * if it has the same identity, such as the same run of a job.
     */
    public static boolean delete(StoreCalls calls, Cells cells, String key, Function<String, ?> identity) {
        String first = calls.once(() -> cells.read(key)).value();
        String current = first;
        while (first != null && current != null && identity.apply(first).equals(identity.apply(current))) {
            String expected = current;
            current = calls.once(() -> cells.compareAndSet(key, expected, null, null))
                    .value();
        }
        return first != null;
    }
}
