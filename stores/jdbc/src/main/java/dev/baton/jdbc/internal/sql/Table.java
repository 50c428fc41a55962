package dev.baton.jdbc.internal.sql;

import java.util.List;

/** A table and its columns, of which the first is the primary key. */
public record Table(String name, List<String> columns, String columnList) {
    public static final Table CLAIM =
            of("baton_claim", "id name place weight capacity label granted revoked since expires_at news_for");
    public static final Table BUCKET = of("baton_bucket", "id last_place");
    public static final Table CELL = of("baton_cell", "name content written_at expires_at");
    public static final Table FORMAT = of("baton_format", "version longest_lease");
    public static final List<Table> ALL = List.of(CLAIM, BUCKET, CELL, FORMAT);

    private static Table of(String name, String columns) {
        return new Table(name, List.of(columns.split(" ")), columns.replace(" ", ", "));
    }

    public String key() {
        return columns.get(0);
    }
}
