package dev.baton.jdbc.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A name with its namespace in front. It is stored as bytes, so no collation can make two names equal. */
public record Key(String text) {
    public static final int BUCKETS = 1024;
    /** The key of Baton's own rows. It sorts before all others, since a namespace starts with a letter or a digit. */
    public static final Key RESERVED = new Key("/");

    public static Key of(String namespace, String name) {
        return new Key(namespace + "/" + name);
    }

    public static Key read(ResultSet row, int column) throws SQLException {
        return new Key(new String(row.getBytes(column), UTF_8));
    }

    public static List<byte[]> bytesOf(Collection<Key> keys) {
        return keys.stream().map(Key::bytes).toList();
    }

    /** Returns the condition for the names that have this prefix and come after the cursor. */
    public static Sql range(String namespace, String prefix, @Nullable String cursor) {
        byte[] start = of(namespace, prefix).bytes();
        byte[] end = Arrays.copyOf(start, start.length + 1);
        end[start.length] = (byte) 0xff; // This byte never occurs in UTF-8.
        return cursor == null
                ? Sql.of("name >= ? AND name < ?", start, end)
                : Sql.of("name > ? AND name < ?", of(namespace, cursor).bytes(), end);
    }

    public String name() {
        return text.substring(text.indexOf('/') + 1);
    }

    public byte[] bytes() {
        return text.getBytes(UTF_8);
    }

    /** Returns the row of {@code baton_bucket} that locks this name. The formula is part of the stored format. */
    public int bucket() {
        CRC32 crc = new CRC32();
        crc.update(bytes());
        return (int) (crc.getValue() % BUCKETS);
    }
}
