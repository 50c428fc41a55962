package dev.baton.testservers.sql;

import dev.baton.testkit.Child;
import dev.baton.testkit.Ports;
import dev.baton.testkit.Scratch;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** MariaDB, or MySQL itself. */
public final class MySqlServer extends SqlServer {
    private final Program program;
    private final List<String> arguments;
    private final Path setupScript;
    private volatile boolean readOnly;

    private MySqlServer(Program program, String... arguments) {
        super(program.label());
        this.program = program;
        this.arguments = List.of(arguments);
        String account = "'" + USER + "'@'%'";
        setupScript = Scratch.write(
                directory().resolve("setup.sql"),
                String.join(
                        ";\n",
                        "SET sql_log_bin = 0",
                        "CREATE DATABASE IF NOT EXISTS " + DATABASE,
                        "CREATE USER IF NOT EXISTS " + account + " IDENTIFIED BY '" + PASSWORD + "'",
                        "GRANT ALL ON *.* TO " + account + " WITH GRANT OPTION",
                        ""));
    }

    /** Starts MariaDB with further arguments, such as {@code --innodb-lock-wait-timeout=1}. */
    public static MySqlServer startMariaDb(String... arguments) {
        return started(new MySqlServer(Program.MARIADB, arguments));
    }

    /** Starts MySQL, which is optional: see {@link Needs}. */
    public static MySqlServer startMySql(String... arguments) {
        return start(Program.MYSQL, arguments);
    }

    /** Starts MariaDB or one of the versions of MySQL. */
    public static MySqlServer start(Program program, String... arguments) {
        return started(new MySqlServer(program, arguments));
    }

    /** Starts the first node of a new Galera cluster. */
    public static MySqlServer startGalera() {
        return startMariaDb(
                "--wsrep-on=ON",
                "--wsrep-new-cluster",
                "--wsrep-provider=/usr/lib/galera/libgalera_smm.so",
                "--wsrep-cluster-address=gcomm://",
                "--wsrep-node-address=" + Ports.HOST,
                "--wsrep-provider-options=gcache.size=8M;gmcast.listen_addr=tcp://" + Ports.HOST + ":"
                        + Ports.reserve(),
                "--binlog-format=ROW");
    }

    /** Starts two servers that write binary logs, so that each can be the replica of the other. */
    static List<MySqlServer> startPair(Program program) {
        List<MySqlServer> pair = List.of(
                new MySqlServer(program, "--server-id=1", "--log-bin=binlog", "--relay-log=relay"),
                new MySqlServer(program, "--server-id=2", "--log-bin=binlog", "--relay-log=relay"));
        startAll(pair);
        return pair;
    }

    /** Sets {@code read_only}, now and after each restart. */
    public void setReadOnly(boolean readOnly) {
        this.readOnly = readOnly;
        if (isAlive()) {
            execute("SET GLOBAL read_only = " + (readOnly ? 1 : 0));
        }
    }

    @Override
    public String uri(String database, String user, String password) {
        // MariaDB's driver insists on TLS unless told otherwise, and only MySQL makes itself a certificate.
        return program == Program.MARIADB
                ? url("mariadb", database, user, password) + "&sslMode=disable"
                : url("mysql", database, user, password);
    }

    @Override
    protected void initialize() {
        Child.run(
                program != Program.MARIADB
                        ? commandLine(program.path(), "--initialize-insecure")
                        : commandLine(program.path("mariadb-install-db"), "--skip-test-db"));
    }

    @Override
    protected List<String> command() {
        List<String> command = commandLine(
                program.path(),
                "--bind-address=" + Ports.HOST,
                "--port=" + port(),
                "--socket=" + directory().resolve("socket"),
                "--init-file=" + setupScript,
                "--max-connections=500",
                "--read-only=" + (readOnly ? "ON" : "OFF"));
        if (program == Program.MYSQL || program == Program.MYSQL_8_0) {
            command.add("--mysqlx=OFF");
        }
        command.addAll(arguments);
        return command;
    }

    private List<String> commandLine(String executable, String... more) {
        List<String> command = new ArrayList<>(List.of(
                executable,
                "--no-defaults",
                "--datadir=" + data(),
                // A starting server deletes the temporary tables that it finds, even those of another.
                "--tmpdir=" + directory(),
                "--user=" + System.getProperty("user.name"),
                "--skip-name-resolve",
                "--performance-schema=OFF",
                "--innodb-buffer-pool-size=64M",
                program == Program.MYSQL ? "--innodb-redo-log-capacity=32M" : "--innodb-log-file-size=32M"));
        if (program == Program.MYSQL_5_7) {
            // This build does not find its messages by itself, and then does not say when it is ready.
            command.add("--lc-messages-dir=" + Path.of(executable).resolveSibling("../share/mysql"));
        }
        command.addAll(List.of(more));
        return command;
    }

    @Override
    protected boolean isReady() {
        return log().contains("ready for connections");
    }
}
