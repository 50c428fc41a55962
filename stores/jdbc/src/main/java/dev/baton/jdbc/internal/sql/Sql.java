package dev.baton.jdbc.internal.sql;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;

/** SQL text with its parameters, and a reader for each result set that it returns. Users' text is always a parameter. */
public record Sql(String text, List<?> parameters, List<Reader> readers) {

    /** Is called once for each row. */
    public interface Reader {
        void read(ResultSet row) throws SQLException;
    }

    public static Sql of(String text, Object... parameters) {
        return new Sql(text, List.of(parameters), List.of());
    }

    /** Joins statements with semicolons. */
    public static Sql script(List<Sql> statements) {
        StringJoiner text = new StringJoiner("; ");
        List<Object> parameters = new ArrayList<>();
        List<Reader> readers = new ArrayList<>();
        for (Sql statement : statements) {
            text.add(statement.text);
            parameters.addAll(statement.parameters);
            readers.addAll(statement.readers);
        }
        return new Sql(text.toString(), parameters, readers);
    }

    public Sql plus(String more, Object... moreParameters) {
        return plus(of(more, moreParameters));
    }

    public Sql plus(Sql more) {
        return new Sql(text + more.text, concat(parameters, more.parameters), concat(readers, more.readers));
    }

    public Sql reading(Reader reader) {
        return new Sql(text, parameters, List.of(reader));
    }

    public Sql ignoringRows() {
        return reading(row -> {});
    }

    /** Runs this on a statement that was prepared from its text, and returns the last update count. */
    public int execute(PreparedStatement statement) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, parameters.get(i));
        }
        int changed = 0;
        Iterator<Reader> nextReader = readers.iterator();
        for (boolean hasRows = statement.execute(); ; hasRows = statement.getMoreResults()) {
            if (hasRows) {
                Reader reader = nextReader.next();
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    reader.read(rows);
                }
            } else if (statement.getUpdateCount() >= 0) {
                changed = statement.getUpdateCount();
            } else {
                return changed;
            }
        }
    }

    public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
        List<T> both = new ArrayList<>(first.size() + second.size());
        both.addAll(first);
        both.addAll(second);
        return both;
    }
}
