package dev.baton.jdbc.internal.dialect;

import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** H2's SQL, in a form that all its compatibility modes accept. */
final class H2Syntax extends Syntax {
    private static final Map<Class<?>, String> TYPES = Map.of(
            byte[].class, "VARBINARY",
            String.class, "VARCHAR",
            Long.class, "BIGINT",
            Integer.class, "INTEGER",
            Boolean.class, "BOOLEAN");

    private long textVersion;

    /** H2 fixes this value at its first use in a transaction. So the statement that locks must not read it. */
    @Override
    public String clock() {
        return "CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP(6)) * 1000000 AS BIGINT)";
    }

    @Override
    public Sql limit(int rows) {
        return Sql.of(" FETCH FIRST ? ROWS ONLY /* " + textVersion + " */", rows);
    }

    /**
     * When H2 2.5 runs such a query again, it goes on from the row where it stopped, and so misses the front of the
     * queue. H2 caches queries by their text, so a new text makes it start afresh.
     */
    @Override
    public void noteLimitReached() {
        textVersion++;
    }

    @Override
    public Sql upsert(Table table, List<List<Object>> rows, String assignments) {
        String typedRow = rows.get(0).stream()
                .map(value -> "CAST(? AS " + TYPES.get(value.getClass()) + ")")
                .collect(Collectors.joining(", ", "ROW (", ")"));
        return Sql.of("MERGE INTO " + table.name() + " USING (")
                .plus(values(rows, typedRow))
                .plus(") excluded (" + table.columnList() + ") ON " + table.name() + "." + table.key() + " = "
                        + incoming(table.key())
                        + (assignments.isEmpty() ? "" : " WHEN MATCHED THEN UPDATE SET " + assignments)
                        + " WHEN NOT MATCHED THEN INSERT (" + table.columnList() + ") VALUES "
                        + table.columns().stream().map(this::incoming).collect(Collectors.joining(", ", "(", ")")));
    }
}
