package dev.baton.spring.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.LimitExceededException;
import dev.baton.LockTimeoutException;
import dev.baton.support.Names;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/**
 * The statements that lock names in one database, for JDBC and R2DBC alike. A name appears in them only as a number, its
 * hash. All instances must agree on that hash, so it can never change.
 *
 * @param scope keeps apart the names of different namespaces, and of different databases on one MySQL server
 */
record AdvisorySql(Database database, String scope) {
    /** PostgreSQL's lock table is shared by all sessions, and has room for about 6,400 locks by default. */
    private static final int MAX_NAMES = 1000;

    static final String IS_GALERA = "SHOW VARIABLES LIKE 'wsrep_on'";

    static AdvisorySql of(Database database, String namespace, String catalog) {
        return new AdvisorySql(database, catalog + "/" + namespace + "/");
    }

    /** Returns a query that never waits. Its columns have 1 for each name that is now locked, and on PostgreSQL then the isolation level. */
    String tryLock(List<String> names) {
        if (names.size() > MAX_NAMES) {
            throw new LimitExceededException(
                    "names per transaction",
                    "A transaction can lock at most " + MAX_NAMES + " names in its database, and this one needs "
                            + names.size() + ". Use fewer names, or set @WithLock(databaseLock = false)");
        }
        return database == Database.POSTGRESQL
                ? select(names, "CAST(pg_try_advisory_xact_lock(", ") AS INTEGER)")
                        + ", current_setting('transaction_isolation')"
                : select(names, "GET_LOCK('baton:", "', 0)");
    }

    /** Above READ COMMITTED, PostgreSQL takes the snapshot at the start of the transaction's first query. */
    static boolean hasSnapshot(@Nullable String postgresIsolation) {
        return postgresIsolation != null && !postgresIsolation.startsWith("read ");
    }

    /** MySQL's locks belong to the session, and so outlive the transaction. */
    boolean needsRelease() {
        return database != Database.POSTGRESQL;
    }

    String release(Collection<String> names) {
        return select(names, "RELEASE_LOCK('baton:", "')");
    }

    private String select(Collection<String> names, String before, String after) {
        return names.stream().map(name -> before + hash(name) + after).collect(Collectors.joining(", ", "SELECT ", ""));
    }

    private long hash(String name) {
        return ByteBuffer.wrap(DigestUtils.md5Digest((scope + name).getBytes(UTF_8)))
                        .getLong()
                >>> 1;
    }

    static LockTimeoutException timeout(String name) {
        return new LockTimeoutException(
                name,
                "An earlier holder of " + Names.quote(name) + " lost the lock, but its transaction is still open and"
                        + " could commit. Its process may be frozen or cut off. Try again later, or end its database"
                        + " session. A timeout for idle transactions in the database does that for you",
                null);
    }
}
