package dev.baton.jdbc.internal.dialect;

import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.Table;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** Writes the parts of a statement that differ between databases. The defaults are the most common form. */
public abstract class Syntax {

    /** Returns an expression for the microseconds since 1970, no earlier than the start of the statement. */
    public abstract String clock();

    /** Returns a cheap expression whose text changes when the connection reaches another server, or a demoted one. */
    public String serverProbe() {
        return "'-'";
    }

    public String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** Returns what follows a table's name to make a query use this index. */
    public String indexHint(String index) {
        return "";
    }

    public Sql limit(int rows) {
        return Sql.of(" LIMIT ?", rows);
    }

    /** Notes that a query with a list of values has stopped at its {@link #limit}. */
    public void noteLimitReached() {}

    String forUpdate() {
        return " FOR UPDATE";
    }

    /** Returns a query that locks these buckets in order, and returns the id and the last place of each. */
    public final Sql lockBuckets(Collection<Integer> buckets) {
        return Sql.of("SELECT id, last_place FROM baton_bucket" + indexHint("PRIMARY") + " WHERE ")
                .plus(in("id", buckets))
                .plus(" ORDER BY id" + forUpdate());
    }

    /** Returns the condition that a column has one of these values. There must be at least one. */
    public Sql in(String column, Collection<?> values) {
        return new Sql(column + " IN " + placeholders(values.size()), List.copyOf(values), List.of());
    }

    /**
     * Returns one statement that inserts rows. Where a key is taken, it applies the assignments to the existing row.
     *
     * @param assignments made by {@link #overwrite} and {@link #raise}, or empty to leave an existing row alone
     */
    public Sql upsert(Table table, List<List<Object>> rows, String assignments) {
        return insert(table, rows).plus(onConflict(table, assignments));
    }

    public final Sql insert(Table table, List<List<Object>> rows) {
        return Sql.of("INSERT INTO " + table.name() + " (" + table.columnList() + ") ")
                .plus(values(rows));
    }

    /** Returns the assignments that overwrite these columns. */
    public final String overwrite(String... columns) {
        StringJoiner assignments = new StringJoiner(", ");
        for (String column : columns) {
            assignments.add(column + " = " + incoming(column));
        }
        return assignments.toString();
    }

    /** Returns the assignment that lets a column rise but never fall. */
    public final String raise(Table table, String column) {
        String offered = incoming(column);
        String stored = table.name() + "." + column;
        return column + " = CASE WHEN " + offered + " > " + stored + " THEN " + offered + " ELSE " + stored + " END";
    }

    Sql values(List<List<Object>> rows) {
        return values(rows, placeholders(rows.get(0).size()));
    }

    String onConflict(Table table, String assignments) {
        return " ON CONFLICT (" + table.key() + ") DO "
                + (assignments.isEmpty() ? "NOTHING" : "UPDATE SET " + assignments);
    }

    /** Returns how the assignments of an upsert refer to a column of the row that was to be inserted. */
    String incoming(String column) {
        return "excluded." + column;
    }

    static Sql values(List<List<Object>> rows, String placeholdersOfRow) {
        return new Sql(
                "VALUES " + String.join(", ", Collections.nCopies(rows.size(), placeholdersOfRow)),
                rows.stream().flatMap(List::stream).toList(),
                List.of());
    }

    static String placeholders(int count) {
        return "(" + "?, ".repeat(count - 1) + "?)";
    }
}
