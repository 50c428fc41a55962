package dev.baton.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Claim;
import dev.baton.testservers.sql.H2Server;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class H2Test implements ServerSuite {
    @AutoClose
    final H2Server server = H2Server.start();

    @Override
    public Sandbox sandbox() {
        return Sandbox.on(server);
    }

    /** H2 takes at most 100,000 in a statement. */
    @Test
    void aReleaseGrantsMoreReadersThanOneStatementHasParametersFor() throws SQLException {
        try (Sandbox db = sandbox()) {
            Bare client = new Bare(db, Sandbox.LONG_LEASE);
            Claim writer = client.queue(1, "name", Claim.LOCK_CAPACITY).get(0);
            client.queue(10_000, "name", 1);

            client.release(writer);

            assertThat(db.number("SELECT COUNT(*) FROM baton_claim WHERE granted AND id <> 'marker'"))
                    .isEqualTo(10_000);
        }
    }
}
