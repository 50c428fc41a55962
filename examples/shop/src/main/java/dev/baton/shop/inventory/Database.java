package dev.baton.shop.inventory;

import dev.baton.shop.ShopProperties;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs SQL, with the configured prefix in place of {@code shop_} in each table's name. */
@Component
public class Database {
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final String prefix;

    Database(JdbcTemplate jdbc, TransactionTemplate transaction, ShopProperties properties) {
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.prefix = properties.prefix() + "_";
    }

    /** Commits when {@code work} returns, and rolls back if it throws. */
    public void inTransaction(Runnable work) {
        transaction.executeWithoutResult(status -> work.run());
    }

    /** As {@link #inTransaction}, for work that has a result. */
    public <T> T getInTransaction(Supplier<T> work) {
        return Objects.requireNonNull(transaction.execute(status -> work.get()));
    }

    public <T> List<T> query(String sql, RowMapper<T> mapper, Object... arguments) {
        return jdbc.query(named(sql), mapper, arguments);
    }

    /** Returns the number of rows matched. Call it in a transaction: the pool does not commit by itself. */
    public int update(String sql, @Nullable Object... arguments) {
        return jdbc.update(named(sql), arguments);
    }

    void updateEach(String sql, List<Object[]> arguments) {
        if (arguments.size() == 1) {
            update(sql, arguments.get(0));
        } else {
            jdbc.batchUpdate(named(sql), arguments);
        }
    }

    /** Returns the placeholders for an {@code IN} list. */
    static String placeholders(int count) {
        return "(" + String.join(", ", Collections.nCopies(count, "?")) + ")";
    }

    private String named(String sql) {
        return sql.replace("shop_", prefix);
    }
}
