package dev.baton.jdbc.internal.dialect;

import dev.baton.jdbc.internal.sql.Sql;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** PostgreSQL's SQL. Lists are passed as arrays, so that the text and the plan are the same for any number of values. */
final class PostgresSyntax extends Syntax {

    @Override
    public String clock() {
        return "(date_part('epoch', clock_timestamp()) * 1000000)::bigint";
    }

    @Override
    public String serverProbe() {
        return "((date_part('epoch', pg_postmaster_start_time()) * 1000000)::bigint)::text";
    }

    @Override
    public Sql in(String column, Collection<?> values) {
        return Sql.of(column + " = ANY (?)", array(values));
    }

    @Override
    Sql values(List<List<Object>> rows) {
        Object[] columns = IntStream.range(0, rows.get(0).size())
                .mapToObj(i -> array(rows.stream().map(row -> row.get(i)).toList()))
                .toArray();
        return Sql.of("SELECT * FROM unnest" + placeholders(columns.length), columns);
    }

    static Object array(Collection<?> values) {
        return values.toArray(
                (Object[]) Array.newInstance(values.iterator().next().getClass(), 0));
    }
}
