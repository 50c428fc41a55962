package dev.baton.jdbc.internal.dialect;

import dev.baton.jdbc.internal.sql.Sql;
import dev.baton.jdbc.internal.sql.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The SQL of MySQL and MariaDB. */
final class MySqlSyntax extends Syntax {
    /** The first variable is a number on some versions and a word on others. Aurora's readers set only the second. */
    static final String IS_WRITABLE = "CONCAT(@@GLOBAL.read_only) IN ('0', 'OFF') AND @@innodb_read_only = 0";

    @Override
    public String clock() {
        return "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))";
    }

    /** The result has only digits and letters, whatever the host's name and the connection's character set are. */
    @Override
    public String serverProbe() {
        return "CONCAT(@@server_id, 'h', CRC32(@@hostname), 'w', " + IS_WRITABLE + ")";
    }

    @Override
    public String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    @Override
    public String indexHint(String index) {
        return " FORCE INDEX (" + index + ")";
    }

    /** Repeats a value until the length is a power of two, so that a few prepared statements serve all batches. */
    @Override
    public Sql in(String column, Collection<?> values) {
        List<Object> padded = new ArrayList<>(values);
        while (Integer.bitCount(padded.size()) > 1) {
            padded.add(padded.get(0));
        }
        return super.in(column, padded);
    }

    @Override
    String onConflict(Table table, String assignments) {
        return " ON DUPLICATE KEY UPDATE " + (assignments.isEmpty() ? table.key() + " = " + table.key() : assignments);
    }

    /** MySQL's newer form, an alias for the row, is unknown to MySQL 5.7, MariaDB and Druid's wall filter. */
    @Override
    String incoming(String column) {
        return "VALUES(" + column + ")";
    }
}
