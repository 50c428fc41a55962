package dev.baton.support.records;

import dev.baton.StoreSetupException;
import dev.baton.support.Names;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The immutable content of a record. A server stores its {@link #text()}. A store inside the JVM can keep the object
 * itself, and then no operation has to copy a long queue.
 */
public final class RecordContent {
    private final @Nullable String text;
    /** Text is parsed on first use, because a watch reports many records that this client does not care about. */
    private volatile @Nullable Object parsed;

    private RecordContent(@Nullable String text, @Nullable Object parsed) {
        this.text = text;
        this.parsed = parsed;
    }

    /** Returns the content that has this {@link #text()}. */
    public static RecordContent of(String text) {
        return new RecordContent(text, null);
    }

    static RecordContent of(QueueContent queue) {
        return new RecordContent(null, queue);
    }

    /** Returns lines of printable ASCII. A cell can take a little over 512 KB. */
    public String text() {
        return text != null ? text : ((QueueContent) Objects.requireNonNull(parsed)).text();
    }

    /** Returns the queue in the record with this key, which is empty if the record is absent. */
    static QueueContent queueOf(String key, @Nullable RecordContent content) {
        return content == null
                ? QueueContent.EMPTY
                : content.parse(key, QueueContent.class, text -> QueueContent.parse(Keys.nameOf(key), text));
    }

    /** Returns the cell in the record with this key, or null if the record is absent. */
    static @Nullable CellContent cellOf(String key, @Nullable RecordContent content) {
        return content == null ? null : content.parse(key, CellContent.class, CellContent::parse);
    }

    /** Returns what the parser makes of the text, which it is given only once. */
    <T> T parse(String key, Class<T> type, Function<String, T> parser) {
        Object value = parsed;
        if (value == null) {
            try {
                value = parser.apply(text());
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new StoreSetupException(
                        "Baton cannot read its record " + Names.quote(key)
                                + ", because something else has changed it. Delete that record.",
                        e);
            }
            parsed = value;
        }
        return type.cast(value);
    }
}
