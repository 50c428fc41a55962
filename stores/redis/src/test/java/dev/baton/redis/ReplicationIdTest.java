package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.testservers.redis.RedisServer;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** Servers that do not show scripts a usable replication id, as several hosted services and lookalikes do not. */
@Execution(CONCURRENT)
class ReplicationIdTest extends RedisTestBase {
    private static final String UNGUARDED = "unsafe-unguarded-failover=true";

    private final RedisServer server = own(RedisServer.start());

    private String rewriting(String from, String to) throws IOException {
        return own(new RewritingProxy(server, text -> text.replace(from, to))).uri();
    }

    /** Redis allows no script to call ROLE, and so gives the error that those services give for INFO. */
    private String hidingInfoFromScripts() throws IOException {
        return rewriting("'INFO', 'replication'", "'ROLE'");
    }

    private void assertRefused(String uri, String cause) {
        assertThatThrownBy(() -> connect(uri, "guard=500ms"))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContainingAll(cause, "failover", UNGUARDED);
    }

    @Test
    void aServerThatHidesInfoFromScriptsIsRefused() throws IOException {
        assertRefused(hidingInfoFromScripts(), "not allowed from script");
    }

    @Test
    void aServerWithoutAReplicationSectionIsRefused() throws IOException {
        assertRefused(rewriting("'INFO', 'replication'", "'INFO', 'memory'"), "no master_replid");
    }

    @Test
    void aReplicationIdOfZerosIsRefused() throws IOException {
        // The second id of a server that was never a replica is forty zeros.
        assertRefused(rewriting("master_replid:", "master_replid2:"), "all zeros");
    }

    @Test
    void withUnguardedFailoverTheMarkerStillCoversAFlush() throws IOException {
        String uri = Uris.with(hidingInfoFromScripts(), SHORT_GUARD + "&" + UNGUARDED);
        Baton holder = connect(uri);
        Baton successor = connect(uri);
        Hold old = hold(holder, NAME);

        server.call("FLUSHALL");

        join(succeed(old, successor, NAME));
        assertThat(successor.inspector().diagnose())
                .anyMatch(finding -> finding.severity() == Finding.Severity.WARNING
                        && finding.detail().contains("failovers are unguarded"));
    }

    @Test
    void withUnguardedFailoverInfoIsNotNeededAtAll() {
        String uri = own(RedisServer.start("--rename-command", "INFO", "")).uri();

        assertRefused(uri, "INFO");
        assertThat(hold(connect(uri, NO_GUARD + "&" + UNGUARDED), NAME).token()).isPositive();
    }

    @Test
    void allClientsMustAgreeOnGuardingFailovers() {
        Baton guarded = connect(server.uri(), "guard=500ms");
        assertThatThrownBy(() -> connect(server.uri(), "guard=500ms&" + UNGUARDED))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("use guard=500ms,");
        guarded.close();
        server.call("FLUSHALL");

        connect(server.uri(), "guard=500ms&" + UNGUARDED);
        assertThatThrownBy(() -> connect(server.uri(), "guard=500ms"))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining(UNGUARDED);
    }
}
