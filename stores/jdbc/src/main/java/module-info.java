/** Locks on SQL databases, and a fence for the data in them. */
@SuppressWarnings("requires-automatic") // PostgreSQL's driver has a stable name, but no module descriptor.
module dev.baton.jdbc {
    requires transitive dev.baton;
    requires transitive java.sql;
    requires static org.postgresql.jdbc;

    exports dev.baton.jdbc;

    provides dev.baton.spi.StoreProvider with
            dev.baton.jdbc.JdbcStoreProvider;
}
