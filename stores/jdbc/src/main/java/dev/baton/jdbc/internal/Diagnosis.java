package dev.baton.jdbc.internal;

import dev.baton.inspect.Finding;
import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.schema.Marker;
import dev.baton.jdbc.internal.schema.Tables;
import dev.baton.jdbc.internal.sql.Fault;
import dev.baton.support.Durations;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Checks a database without changing it. */
final class Diagnosis {
    private Diagnosis() {}

    static List<Finding> of(Session session, Tables tables) throws SQLException {
        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.ok("version", session.dialect().product()));

        tables.findOtherSets(session).ifPresent(findings::add);
        List<Finding> settings = session.dialect().diagnose();
        try {
            // A PostgreSQL standby cannot even read an unlogged table.
            if (settings.stream().noneMatch(finding -> finding.check().equals("role"))) {
                checkTables(session, findings);
            }
        } catch (SQLException e) {
            findings.add(
                    switch (Fault.of(e)) {
                        case DENIED ->
                            Finding.error(
                                    "rights",
                                    "the user may not read and change Baton's tables",
                                    "Grant it SELECT, INSERT, UPDATE and DELETE on them");
                        case READ_ONLY -> Finding.error("role", "the database is read-only", "Connect to the primary");
                        default -> throw e;
                    });
        }
        findings.addAll(settings);
        return findings;
    }

    private static void checkTables(Session session, List<Finding> findings) throws SQLException {
        int format = Tables.format(session);
        if (format > Tables.FORMAT) {
            findings.add(Finding.error(
                    "format",
                    "the tables have format version " + format + ", and this Baton knows only " + Tables.FORMAT,
                    "Upgrade Baton"));
            return;
        }
        List<String> missing = Tables.missing(session);
        if (!missing.isEmpty()) {
            findings.add(Finding.warning(
                    "format",
                    "not set up yet: missing " + String.join(", ", missing),
                    "The first client creates the tables if its user may. Otherwise run "
                            + session.dialect().scriptName() + " from the baton-jdbc jar"));
            return;
        }
        findings.add(Finding.ok("format", "version " + Tables.FORMAT));
        Marker.read(session).map(Diagnosis::guard).ifPresent(findings::add);
        Tables.tryRights(session);
        findings.add(Finding.ok("rights", "the user may read and change Baton's tables"));
    }

    private static Finding guard(Marker marker) {
        String pause = Durations.format(Duration.ofMillis(marker.longestLease()));
        return Finding.ok("guard", "if the database may have forgotten holders, grants pause for " + pause);
    }
}
