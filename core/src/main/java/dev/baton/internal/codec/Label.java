package dev.baton.internal.codec;

import dev.baton.LockKind;
import dev.baton.Owner;
import dev.baton.spi.Claim;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a claim tells other processes about its owner. Every renewal rewrites it.
 *
 * @param pass how often the claim has been passed on inside its process
 * @param queued how many more threads of that process wait behind it
 * @param queuedMillis for how long the first of those had waited
 * @param stalls the long waits of the holding threads for other names. Readers that share a claim can have several
 */
public record Label(
        Owner owner,
        LockKind kind,
        int pass,
        int queued,
        List<String> queuedThreads,
        long queuedMillis,
        List<Stall> stalls) {
    /** A token is the grant number times this, plus the number of the pass. */
    public static final int TOKENS_PER_GRANT = 1024;

    private static final int MAX_TEXT = 80;
    /** One char can take three bytes of UTF-8, and a byte three characters once encoded. */
    private static final int MAX_ENCODED_TEXT = MAX_TEXT * 9;

    public static final int MAX_QUEUED_THREADS = 16;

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

    /** Returns the first long wait, or null. */
    public @Nullable Stall stall() {
        return stalls.isEmpty() ? null : stalls.get(0);
    }

    /** Returns the stored form. Lists are cut short where they would make it too long. */
    public String encode(String processFields) {
        Fields.Writer label = start(processFields, owner.thread());
        if (kind != LockKind.EXCLUSIVE) {
            label.add("k", kind.name());
        }
        if (pass > 0) {
            label.add("n", pass);
        }
        if (queued > 0) {
            label.add("q", queued);
        }
        Stall first = stall();
        if (first != null) {
            label.add("w", first.waitId())
                    .add(first.exclusive() ? "x" : "r", first.name())
                    .add("b", first.beat());
            for (Stall other : stalls.subList(1, stalls.size())) {
                String text = other.waitId() + (other.exclusive() ? ".x" : ".r") + other.name();
                if (label.length() + new Fields.Writer("").add("s", text).length() < Claim.MAX_LABEL) {
                    label.add("s", text);
                }
            }
        }
        int room = Claim.MAX_LABEL - MAX_ENCODED_TEXT - "&o=9999999999999&u=".length();
        for (int i = 0; i < Math.min(MAX_QUEUED_THREADS, queuedThreads.size()) && label.length() <= room; i++) {
            if (i == 0) {
                label.add("o", queuedMillis);
            }
            label.add("u", clip(queuedThreads.get(i)));
        }
        return label.toString();
    }

    public static Label read(String encoded) {
        Fields fields = new Fields(encoded);
        return new Label(
                owner(fields),
                kind(fields.text("k")),
                (int) fields.number("n"),
                (int) fields.number("q"),
                List.copyOf(fields.all("u")),
                fields.number("o"),
                stalls(fields));
    }

    private static List<Stall> stalls(Fields fields) {
        List<Stall> stalls = new ArrayList<>();
        String waitId = fields.find("w");
        if (waitId != null) {
            boolean exclusive = fields.find("x") != null;
            stalls.add(new Stall(waitId, fields.text(exclusive ? "x" : "r"), exclusive, fields.number("b")));
        }
        for (String more : fields.all("s")) {
            int dot = more.indexOf('.');
            stalls.add(new Stall(
                    more.substring(0, dot), more.substring(dot + 2), more.charAt(dot + 1) == 'x', fields.number("b")));
        }
        return stalls;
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
