package dev.baton.jdbc;

import dev.baton.inspect.Finding;
import dev.baton.support.Durations;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Checks a database without changing it. */
final class Diagnosis {
    private Diagnosis() {}

    static List<Finding> of(Session session) throws SQLException {
        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.ok("version", session.product()));
        try {
            checkTables(session, findings);
        } catch (SQLException e) {
            findings.add(
                    switch (Fault.of(e)) {
                        case DENIED ->
                            Finding.error(
                                    "rights",
                                    "the user may not read and change Baton's tables",
                                    "Grant it SELECT, INSERT, UPDATE and DELETE on them");
                        case READ_ONLY ->
                            Finding.error("rights", "the database is read-only", "Connect to the primary");
                        default -> throw e;
                    });
        }
        findings.addAll(session.dialect().diagnose(session));
        return findings;
    }

    private static void checkTables(Session session, List<Finding> findings) throws SQLException {
        int format = Schema.format(session);
        if (format > Schema.FORMAT) {
            findings.add(Finding.error(
                    "format",
                    "the tables have format version " + format + ", and this Baton knows only " + Schema.FORMAT,
                    "Upgrade Baton"));
            return;
        }
        List<String> missing = Schema.missingTables(session);
        if (!missing.isEmpty()) {
            findings.add(Finding.warning(
                    "format",
                    "not set up yet: missing " + String.join(", ", missing),
                    "The first client creates the tables if its user may. Otherwise run dev/baton/jdbc/store-"
                            + session.dialect().id() + ".sql from the baton-jdbc jar"));
            return;
        }
        findings.add(Finding.ok("format", "version " + Schema.FORMAT));
        Marker.read(session)
                .filter(marker -> marker.now() < marker.pausedUntil())
                .ifPresent(marker -> findings.add(Finding.warning(
                        "pause",
                        Marker.PAUSE_REASON,
                        "Wait "
                                + Durations.format(
                                        Duration.of(marker.pausedUntil() - marker.now(), ChronoUnit.MICROS)))));
        Schema.tryRights(session);
        findings.add(Finding.ok("rights", "the user may read and change Baton's tables"));
    }
}
