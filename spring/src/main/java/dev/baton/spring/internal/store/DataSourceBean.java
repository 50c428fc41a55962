package dev.baton.spring.internal.store;

import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.jdbc.JdbcStores;
import dev.baton.spi.StoreFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.springframework.util.Assert;

/** The application's {@link DataSource} as a store. */
final class DataSourceBean {
    /** Boot falls back to such a database when none is configured. Each instance would then have its own locks. */
    private static final Pattern IN_PROCESS = Pattern.compile(
            "jdbc:h2:(?!tcp:|ssl:).*|jdbc:sqlite:(\\?.*|.*:memory:.*|.*mode=memory.*)?", Pattern.CASE_INSENSITIVE);

    private DataSourceBean() {}

    static StoreFactory store(String name, DataSource dataSource, boolean named) {
        String url = urlOf(name, dataSource);
        Assert.state(
                named || !IN_PROCESS.matcher(url).matches(),
                "The bean " + name + " is a database inside this process, so its locks would not keep other instances"
                        + " out. " + StoreChoice.SET_URI + ", or to mem: if one process is all there is");
        return JdbcStores.of(dataSource);
    }

    @SuppressWarnings("UnusedException") // A driver's message may quote the URL, password and all.
    private static String urlOf(String name, DataSource dataSource) {
        try (Connection connection = dataSource.getConnection()) {
            return String.valueOf(connection.getMetaData().getURL());
        } catch (SQLException failure) {
            throw new StoreUnavailableException("The bean " + name + " gave no connection: "
                    + failure.getClass().getSimpleName() + ", SQL state " + failure.getSQLState());
        } catch (RuntimeException failure) {
            throw new StoreSetupException("The bean " + name + " gave no connection ("
                    + failure.getClass().getSimpleName()
                    + "). If it chooses a database for each request, it cannot keep"
                    + " the locks, which must all be in one place. " + StoreChoice.SET_URI);
        }
    }
}
