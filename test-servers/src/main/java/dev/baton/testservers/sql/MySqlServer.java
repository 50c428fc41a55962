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

    private MySqlServer(Program program, String... arguments) {
        super(program.label());
        this.program = program;
        this.arguments = List.of(arguments);
        String account = "'" + USER + "'@'%'";
        setupScript = Scratch.write(
                directory().resolve("setup.sql"),
                String.join(
                        ";\n",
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
        return started(new MySqlServer(Program.MYSQL, arguments));
    }

    @Override
    public String uri(String database, String user, String password) {
        // MariaDB's driver insists on TLS unless told otherwise, and only MySQL makes itself a certificate.
        return url(program.label(), database, user, password) + (program == Program.MYSQL ? "" : "&sslMode=disable");
    }

    @Override
    protected void initialize() {
        Child.run(
                program == Program.MYSQL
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
                "--max-connections=500");
        if (program == Program.MYSQL) {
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
        command.addAll(List.of(more));
        return command;
    }

    @Override
    protected boolean isReady() {
        return log().contains("ready for connections");
    }
}
