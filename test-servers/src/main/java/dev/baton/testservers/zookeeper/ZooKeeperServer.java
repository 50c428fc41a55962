package dev.baton.testservers.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.testkit.ChildJvm;
import dev.baton.testkit.Ports;
import dev.baton.testkit.Scratch;
import dev.baton.testkit.servers.Server;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * ZooKeeper in a JVM of its own, which needs the zookeeper, metrics-core and snappy-java jars on the caller's class path.
 * A tick is 200 ms, and a session gets the timeout that it asks for, from 400 ms to 60 s.
 */
public final class ZooKeeperServer extends Server {
    /** An option that keeps a slow disk from stalling the server. What it wrote still outlasts kill -9. */
    public static final String NO_FSYNC = "-Dzookeeper.forceSync=no";

    private final int id;
    private final List<String> jvmOptions;
    private String settings = "";
    private boolean inEnsemble;
    private boolean firstStart = true;

    ZooKeeperServer(int id, String... jvmOptions) {
        super("zookeeper");
        this.id = id;
        this.jvmOptions = List.of(jvmOptions);
    }

    /** Starts a single server, with options such as {@code -Dznode.container.checkIntervalMs=100}. */
    public static ZooKeeperServer start(String... jvmOptions) {
        return started(new ZooKeeperServer(1, jvmOptions));
    }

    /** Starts a single server with further lines in its {@code zoo.cfg}. */
    public static ZooKeeperServer startWithSettings(String settings, String... jvmOptions) {
        ZooKeeperServer server = new ZooKeeperServer(1, jvmOptions);
        server.settings = settings;
        return started(server);
    }

    @Override
    public String uri() {
        return "zookeeper://" + address();
    }

    /** Returns the answer to a four-letter word such as {@code mntr}, or an empty string if there is none in 2 s. */
    public String ask(String word) {
        try (Socket socket = new Socket(Ports.LOOPBACK, port())) {
            socket.setSoTimeout(2000);
            socket.getOutputStream().write(word.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    public boolean isLeader() {
        return ask("srvr").contains("Mode: leader");
    }

    /** Returns whether clients are served, for which a member of an ensemble needs a quorum. */
    public boolean isServing() {
        return ask("srvr").contains("Mode: ");
    }

    void join(String ensembleSettings) {
        settings = ensembleSettings;
        inEnsemble = true;
    }

    @Override
    protected void initialize() {
        Scratch.write(data().resolve("myid"), id + "\n");
        Scratch.write(configuration(), """
                dataDir=%s
                clientPortAddress=%s
                clientPort=%s
                tickTime=200
                initLimit=20
                maxSessionTimeout=60000
                maxClientCnxns=0
                admin.enableServer=false
                4lw.commands.whitelist=*
                %s
                """.formatted(data(), Ports.HOST, port(), settings));
    }

    private Path configuration() {
        return directory().resolve("zoo.cfg");
    }

    @Override
    protected List<String> command() {
        List<String> options = new ArrayList<>(List.of(
                "-Dzookeeper.jmx.log4j.disable=true",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                // Members that start at different times would otherwise back off for up to a minute.
                "-Dzookeeper.fastleader.maxNotificationInterval=1000"));
        options.addAll(jvmOptions);
        if (firstStart) {
            firstStart = false;
            return ChildJvm.command(
                    options, EstablishedServer.class.getName(), configuration().toString(), data().toString());
        }
        return ChildJvm.command(
                options,
                "org.apache.zookeeper.server.quorum.QuorumPeerMain",
                configuration().toString());
    }

    /** A member may be restarted while there is no quorum, so it is ready as soon as it answers at all. */
    @Override
    protected boolean isReady() {
        return inEnsemble ? ask("ruok").equals("imok") : isServing();
    }
}
