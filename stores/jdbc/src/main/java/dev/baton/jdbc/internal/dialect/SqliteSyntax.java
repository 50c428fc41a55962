package dev.baton.jdbc.internal.dialect;

/** SQLite's SQL. */
final class SqliteSyntax extends Syntax {

    @Override
    public String clock() {
        return "CAST(ROUND((julianday('now') - 2440587.5) * 86400000) AS INTEGER) * 1000";
    }

    /** SQLite has one writer at a time, and so has no row locks. */
    @Override
    String forUpdate() {
        return "";
    }
}
