package dev.baton.internal.codec;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The value of a latch's cell.
 *
 * @param generation tells this latch from an earlier or later one of the same name
 * @param writtenAt the store's time at the last write, in epoch milliseconds
 * @param lastCountDowns the id of each client's latest count-down, by which it recognises a write whose reply was lost
 */
public record LatchState(String generation, int count, int remaining, long writtenAt, List<String> lastCountDowns) {
    public static final String KEY_PREFIX = "latch:";

    /** Keeps the value under a cell's limit. A resend is recognised unless this many other clients count in between. */
    private static final int MAX_CLIENTS = 10_000;

    public static @Nullable LatchState read(@Nullable String value) {
        return value == null ? null : parse(value);
    }

    public static LatchState parse(String value) {
        Fields fields = new Fields(value);
        return new LatchState(
                fields.text("g"),
                (int) fields.number("c"),
                (int) fields.number("r"),
                fields.number("at"),
                fields.all("d"));
    }

    /**
     * Returns this latch after some count-downs, which share one id.
     *
     * @param previousId this client's previous count-down, which is dropped. It is matched in full, because clones of one
     *     process share their client id
     */
    public LatchState countedDown(int times, String id, @Nullable String previousId) {
        List<String> ids = new ArrayList<>();
        if (remaining > times) {
            ids.addAll(lastCountDowns);
            ids.remove(previousId);
            ids.add(id);
        }
        List<String> kept = ids.subList(Math.max(0, ids.size() - MAX_CLIENTS), ids.size());
        return new LatchState(generation, count, Math.max(0, remaining - times), writtenAt, kept);
    }

    /** Tells whether this state can follow from {@code earlier} by count-downs alone. */
    public boolean continues(LatchState earlier) {
        return generation.equals(earlier.generation) && remaining <= earlier.remaining;
    }

    public String write(long nowMillis) {
        Fields.Writer out = new Fields.Writer("")
                .add("g", generation)
                .add("c", count)
                .add("r", remaining)
                .add("at", nowMillis);
        lastCountDowns.forEach(id -> out.add("d", id));
        return out.toString();
    }
}
