package dev.baton.support.records;

import org.jspecify.annotations.Nullable;

/**
 * A cell as its record holds it: the time of its expiry in microseconds, a space, and the value.
 *
 * @param expiresAt {@link #NEVER} if the cell is kept for ever
 */
record CellContent(long expiresAt, String value) {
    static final long NEVER = Long.MAX_VALUE;

    static CellContent parse(String text) {
        int space = text.indexOf(' ');
        return new CellContent(Long.parseLong(text.substring(0, space)), text.substring(space + 1));
    }

    RecordContent toRecord() {
        return RecordContent.of(expiresAt + " " + value);
    }

    static @Nullable String valueAt(@Nullable CellContent cell, long time) {
        return cell == null || time > cell.expiresAt ? null : cell.value;
    }
}
