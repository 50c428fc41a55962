package dev.baton.testservers.sql;

import dev.baton.testkit.ChildJvm;
import dev.baton.testkit.Ports;
import dev.baton.testkit.Scratch;
import java.util.List;

/** H2's TCP server in a JVM of its own, from the H2 jar on the caller's class path. It creates databases on first use. */
public final class H2Server extends SqlServer {
    private H2Server() {
        super("h2");
    }

    public static H2Server start() {
        return started(new H2Server());
    }

    @Override
    public String uri(String database, String user, String password) {
        return "jdbc:h2:tcp://" + address() + "/" + database + ";USER=" + user + ";PASSWORD=" + password;
    }

    @Override
    protected void initialize() {
        Scratch.write(data().resolve("empty"), "");
    }

    @Override
    protected List<String> command() {
        return ChildJvm.command(
                List.of("-Dh2.bindAddress=" + Ports.HOST),
                "org.h2.tools.Server",
                "-tcp",
                "-tcpPort",
                String.valueOf(port()),
                "-baseDir",
                data().toString(),
                "-ifNotExists");
    }

    @Override
    protected boolean isReady() {
        return log().contains("TCP server running");
    }
}
