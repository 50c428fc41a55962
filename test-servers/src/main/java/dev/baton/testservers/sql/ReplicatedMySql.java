package dev.baton.testservers.sql;

import static dev.baton.testservers.sql.SqlServer.DATABASE;
import static dev.baton.testservers.sql.SqlServer.PASSWORD;
import static dev.baton.testservers.sql.SqlServer.USER;

import dev.baton.testkit.Child;
import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Server;
import dev.baton.testservers.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** MariaDB or MySQL with a read-only replica. The statements are written for MariaDB, and translated for MySQL. */
final class ReplicatedMySql extends ReplicatedSql {
    private final Program program;

    ReplicatedMySql(Program program, List<MySqlServer> servers) {
        super(servers);
        this.program = program;
    }

    @Override
    public String uri() {
        return primary()
                .uri()
                .replace(primary().address(), Server.addresses(servers()))
                .replace("mariadb://", "mariadb:sequential://");
    }

    @Override
    public MySqlServer replica() {
        return (MySqlServer) super.replica();
    }

    @Override
    void startReplica(int port) {
        replica().setReadOnly(true);
        replica().execute(changeMaster(port), "START REPLICA");
    }

    @Override
    void rebuildReplica(int port) {
        replica().setReadOnly(true);
        replica().restart();
        replica().execute("STOP REPLICA", changeMaster(port));
        Path dump = replica().directory().resolve("dump.sql");
        run(
                "mariadb-dump",
                primary(),
                "--single-transaction",
                "--master-data",
                "--add-drop-database",
                "--result-file=" + dump,
                "--databases",
                DATABASE);
        run("mariadb", replica(), "--init-command=SET sql_log_bin = 0", "--execute=source " + dump);
        replica().execute("START REPLICA");
    }

    private void run(String tool, SqlServer server, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                program.path(tool),
                "--no-defaults",
                "--host=" + Ports.HOST,
                "--port=" + server.port(),
                "--user=" + USER,
                "--password=" + PASSWORD));
        command.addAll(List.of(arguments));
        Child.run(command);
    }

    private String changeMaster(int port) {
        String options = "MASTER_HOST = '%s', MASTER_PORT = %d, MASTER_USER = '%s', MASTER_PASSWORD = '%s', "
                        .formatted(Ports.HOST, port, USER, PASSWORD)
                + "MASTER_CONNECT_RETRY = 1";
        return program == Program.MARIADB
                ? "CHANGE MASTER TO " + options + ", MASTER_USE_GTID = no"
                : "CHANGE REPLICATION SOURCE TO " + options.replace("MASTER", "SOURCE") + ", SOURCE_SSL = 1";
    }

    @Override
    void promote() {
        replica().execute("STOP REPLICA", "RESET REPLICA ALL");
        replica().setReadOnly(false);
    }

    @Override
    public void awaitReplica() {
        boolean mariaDb = program == Program.MARIADB;
        String status = mariaDb ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS";
        String caughtUp = "SELECT %s_POS_WAIT('%s', %s, 1) >= 0"
                .formatted(
                        mariaDb ? "MASTER" : "SOURCE",
                        primary().query(status, 1),
                        primary().query(status, 2));
        replica().process().await("catch up", () -> replica().query(caughtUp, 1).equals("1"));
    }

    @Override
    public void disableGuard() {
        for (String event : List.of("INSERT", "UPDATE")) {
            primary()
                    .execute("CREATE TRIGGER no_pause_" + event + " BEFORE " + event + " ON baton_claim FOR EACH ROW"
                            + " SET NEW.expires_at = IF(NEW.id = 'marker', 0, NEW.expires_at)");
        }
        awaitReplica();
    }
}
