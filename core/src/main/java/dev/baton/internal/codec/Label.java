package dev.baton.internal.codec;

import dev.baton.LockKind;
import dev.baton.Owner;
import dev.baton.spi.Claim;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a claim tells other processes about its owner. Every renewal rewrites it.
 *
 * @param pass how often the claim has been passed on inside its process
 * @param queued how many more threads of that process wait behind it
 * @param queuedMillis for how long the first of those had waited
 * @param stall what the holding thread has been waiting for, if for long
 */
public record Label(
        Owner owner,
        LockKind kind,
        int pass,
        int queued,
        List<String> queuedThreads,
        long queuedMillis,
        @Nullable Stall stall) {
    /** A token is the grant number times this, plus the number of the pass. */
    public static final int TOKENS_PER_GRANT = 1024;

    private static final int MAX_TEXT = 80;
    /** One char can take three bytes of UTF-8, and a byte three characters once encoded. */
    private static final int MAX_ENCODED_TEXT = MAX_TEXT * 9;

    private static final int MAX_QUEUED_THREADS = 16;

    /**
     * A holding thread's long wait for another name: one edge of the graph in which deadlocks are cycles.
     *
     * @param beat rises only after the previous value was stored, so a rise of two proves that the wait went on after
     *     the first value was read
     */
    public record Stall(String waitId, String name, boolean exclusive, long beat) {}

    public static String processFields(String application, String host, long pid) {
        return new Fields.Writer("")
                .add("a", clip(application))
                .add("h", clip(host))
                .add("p", pid)
                .toString();
    }

    public static Fields.Writer start(String processFields, String thread) {
        return new Fields.Writer(processFields).add("t", clip(thread));
    }

    public static String finish(
            Fields.Writer label,
            LockKind kind,
            int pass,
            @Nullable Stall stall,
            int queued,
            Iterator<String> queue,
            long queuedMillis) {
        if (kind != LockKind.EXCLUSIVE) {
            label.add("k", kind.name());
        }
        if (pass > 0) {
            label.add("n", pass);
        }
        if (stall != null) {
            label.add("w", stall.waitId())
                    .add(stall.exclusive() ? "x" : "r", stall.name())
                    .add("b", stall.beat());
        }
        if (queued > 0) {
            label.add("q", queued);
        }
        int room = Claim.MAX_LABEL - MAX_ENCODED_TEXT - "&o=9999999999999&u=".length();
        for (int i = 0; i < MAX_QUEUED_THREADS && queue.hasNext() && label.length() <= room; i++) {
            if (i == 0) {
                label.add("o", queuedMillis);
            }
            label.add("u", clip(queue.next()));
        }
        return label.toString();
    }

    public static Label read(String encoded) {
        Fields fields = new Fields(encoded);
        String waitId = fields.find("w");
        boolean exclusive = fields.find("x") != null;
        return new Label(
                owner(fields),
                kind(fields.text("k")),
                (int) fields.number("n"),
                (int) fields.number("q"),
                List.copyOf(fields.all("u")),
                fields.number("o"),
                waitId == null
                        ? null
                        : new Stall(waitId, fields.text(exclusive ? "x" : "r"), exclusive, fields.number("b")));
    }

    public static Owner owner(Fields fields) {
        return new StoredOwner(fields.text("a"), fields.text("h"), fields.number("p"), fields.text("t"));
    }

    private static LockKind kind(String name) {
        for (LockKind kind : LockKind.values()) {
            if (kind.name().equals(name)) {
                return kind;
            }
        }
        return LockKind.EXCLUSIVE;
    }

    private static String clip(String text) {
        return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT);
    }
}
