package dev.baton.testservers.sql;

import dev.baton.testkit.Ports;
import dev.baton.testkit.Scratch;
import dev.baton.testservers.Program;
import dev.baton.testservers.Unprivileged;
import java.util.List;

/** PgBouncer in transaction mode, in front of a server that it does not own. It admits {@link #USER} alone. */
public final class PgBouncer extends SqlServer {
    private final PostgresServer behind;

    private PgBouncer(PostgresServer behind) {
        super("pgbouncer");
        this.behind = behind;
    }

    public static PgBouncer start(PostgresServer behind) {
        return started(new PgBouncer(behind));
    }

    /** The URL turns off named prepared statements, which PgBouncer before 1.21 cannot pool. */
    @Override
    public String uri(String database, String user, String password) {
        return url("postgresql", database, user, password) + "&prepareThreshold=0";
    }

    @Override
    protected void initialize() {
        Scratch.write(data().resolve("users"), "\"" + USER + "\" \"" + PASSWORD + "\"\n");
        Scratch.write(data().resolve("pgbouncer.ini"), """
                [databases]
                * = host=%1$s port=%2$s
                [pgbouncer]
                listen_addr = %1$s
                listen_port = %3$s
                unix_socket_dir =
                pool_mode = transaction
                max_client_conn = 500
                auth_type = scram-sha-256
                auth_file = %4$s
                ignore_startup_parameters = extra_float_digits
                """.formatted(
                        Ports.HOST, behind.port(), port(), data().resolve("users")));
        Unprivileged.handOver(directory());
    }

    @Override
    protected List<String> command() {
        return Unprivileged.command(
                Program.PGBOUNCER.path(), data().resolve("pgbouncer.ini").toString());
    }

    @Override
    protected boolean isReady() {
        return log().contains("process up");
    }
}
