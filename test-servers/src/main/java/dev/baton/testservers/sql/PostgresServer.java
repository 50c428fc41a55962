package dev.baton.testservers.sql;

import dev.baton.testkit.Child;
import dev.baton.testkit.Poll;
import dev.baton.testkit.Ports;
import dev.baton.testkit.Scratch;
import dev.baton.testservers.Program;
import dev.baton.testservers.Unprivileged;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** PostgreSQL, with password authentication. */
public final class PostgresServer extends SqlServer {
    private final Program program;
    private final List<String> arguments;
    /** The port of the primary that an empty server copies and then follows, or 0. */
    private volatile int primaryPort;

    private PostgresServer(Program program, String... arguments) {
        super("postgresql");
        this.program = program;
        this.arguments = List.of(arguments);
    }

    /** Starts the server with further arguments, such as {@code --max_connections=20}. */
    public static PostgresServer start(String... arguments) {
        return start(Program.POSTGRESQL, arguments);
    }

    /** Starts a particular version. */
    public static PostgresServer start(Program program, String... arguments) {
        return started(new PostgresServer(program, arguments));
    }

    /** Returns a server that has not been started, for {@link #restartAsStandby}. */
    static PostgresServer unstarted() {
        return new PostgresServer(Program.POSTGRESQL);
    }

    /** Drops this server's data, and starts it as a standby of the primary on that port. */
    void restartAsStandby(int port) {
        primaryPort = port;
        restartEmpty();
    }

    @Override
    public String uri(String database, String user, String password) {
        return url("postgresql", database, user, password);
    }

    @Override
    protected void initialize() {
        Path password = Scratch.write(directory().resolve("password"), PASSWORD);
        Unprivileged.handOver(directory());
        if (primaryPort != 0) {
            Child.run(Unprivileged.command(
                    program.path("pg_basebackup"),
                    "--dbname=postgresql://" + USER + ":" + PASSWORD + "@" + Ports.HOST + ":" + primaryPort,
                    "--pgdata=" + data(),
                    "--write-recovery-conf",
                    "--checkpoint=fast",
                    "--no-sync"));
            return;
        }
        Child.run(Unprivileged.command(
                program.path(),
                "--pgdata=" + data(),
                "--username=" + USER,
                "--pwfile=" + password,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--no-locale",
                "--no-sync"));
        try (Child singleUser = Child.start(postgres("--single", "-F", "-D", data().toString(), "postgres"))) {
            singleUser.send("CREATE DATABASE " + DATABASE);
            singleUser.closeInput();
            singleUser.awaitExit();
        }
    }

    @Override
    protected List<String> command() {
        List<String> command = postgres(
                "-D",
                data().toString(),
                "--port=" + port(),
                "--listen_addresses=" + Ports.HOST,
                "--unix_socket_directories=",
                "--max_connections=300",
                "--shared_buffers=32MB",
                // Keeps shared memory in the data directory, where kill -9 leaks none.
                "--dynamic_shared_memory_type=mmap");
        command.addAll(arguments);
        return command;
    }

    private List<String> postgres(String... arguments) {
        List<String> command = Unprivileged.command(program.path("postgres"));
        command.addAll(List.of(arguments));
        return command;
    }

    @Override
    protected boolean isReady() {
        return log().contains("ready to accept");
    }

    @Override
    public void kill() {
        if (!isAlive()) {
            return;
        }
        // Any backend that is left keeps the next server from starting, so none may be forked now, and all must end.
        freeze();
        List<ProcessHandle> backends = ProcessHandle.of(process().pid()).stream()
                .flatMap(ProcessHandle::descendants)
                .toList();
        super.kill();
        // An orphan that nobody reaps counts as alive, but has no command.
        Poll.within(
                Duration.ofSeconds(30),
                () -> backends.stream()
                        .allMatch(backend -> backend.info().command().isEmpty()));
    }

    @Override
    public void close() {
        if (isAlive()) {
            // An immediate shutdown, unlike kill -9, gives back the server's System V memory.
            thaw();
            process().signal("QUIT");
            process().awaitExit();
        }
        super.close();
    }
}
