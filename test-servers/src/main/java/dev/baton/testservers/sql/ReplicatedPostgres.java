package dev.baton.testservers.sql;

import dev.baton.testkit.servers.Server;
import java.util.List;

/** PostgreSQL with a streaming standby. */
final class ReplicatedPostgres extends ReplicatedSql {

    ReplicatedPostgres(List<PostgresServer> servers) {
        super(servers);
    }

    @Override
    public String uri() {
        return primary().uri().replace(primary().address(), Server.addresses(servers()))
                + "&targetServerType=primary&hostRecheckSeconds=1";
    }

    @Override
    void startReplica(int port) {
        rebuildReplica(port);
    }

    @Override
    void rebuildReplica(int port) {
        ((PostgresServer) replica()).restartAsStandby(port);
    }

    @Override
    void promote() {
        replica().execute("SELECT pg_promote()");
    }

    @Override
    public void awaitReplica() {
        // A durable commit flushes all the commits before it, and only flushed ones are sent.
        String position = primary().query("SELECT pg_logical_emit_message(true, 'test', '')", 1);
        String caughtUp = "SELECT pg_last_wal_replay_lsn() >= '" + position + "'";
        replica().process().await("catch up", () -> replica().query(caughtUp, 1).equals("t"));
    }

    @Override
    public void disableGuard() {
        primary().execute("""
                CREATE FUNCTION no_pause() RETURNS trigger LANGUAGE plpgsql AS
                $$ BEGIN NEW.expires_at := 0; RETURN NEW; END $$""", """
                CREATE TRIGGER no_pause BEFORE INSERT OR UPDATE ON baton_claim
                FOR EACH ROW WHEN (NEW.id = 'marker') EXECUTE FUNCTION no_pause()""");
        awaitReplica();
    }
}
