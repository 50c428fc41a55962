package dev.baton.zookeeper.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.inspect.Finding;
import dev.baton.support.Durations;
import dev.baton.support.Threads;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Failures;
import dev.baton.zookeeper.internal.client.Futures;
import dev.baton.zookeeper.internal.format.Layout;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.data.ACL;

/** The checks of {@code baton doctor}. */
record Diagnosis(Client client) {
    private static final Pattern STATUS = Pattern.compile("(?s)version: (\\d+)\\.(\\d+)(\\.\\d+).*Mode: ([\\w-]+)");

    private static final int MAX_STATUS_BYTES = 4096;

    /** Checks the namespace and the session. */
    CompletableFuture<List<Finding>> ofSession() {
        String root = client.layout().root();
        return client.znodes().read(root).thenCompose(found -> {
            if (found.isEmpty() || found.get().text().isEmpty()) {
                return completedFuture(List.of(
                        Finding.ok("format", root + " is not set up yet; the first client that connects does that"),
                        session()));
            }
            Optional<String> problem = NamespaceSetup.formatProblem(client.layout(), found.get());
            if (problem.isPresent()) {
                return completedFuture(
                        List.of(Finding.error("format", problem.get(), "Upgrade Baton, or choose another namespace")));
            }
            Finding format = Finding.ok("format", "version " + Layout.FORMAT + " at " + root);
            return Failures.succeeds(client.readServerTime(), Code.NOAUTH)
                    .thenCombine(
                            client.znodes().acl(root),
                            (writable, acl) -> List.of(format, rights(writable, acl), session()));
        });
    }

    private Finding rights(boolean writable, List<ACL> acl) {
        String root = client.layout().root();
        if (!writable) {
            return Finding.error(
                    "rights",
                    "this client may read " + root
                            + " but not write there, so it cannot read the server's clock either",
                    "Connect as a user to whom the ACL gives all rights");
        }
        boolean open = acl.stream()
                .anyMatch(entry -> entry.getId().equals(ZooDefs.Ids.ANYONE_ID_UNSAFE)
                        && (entry.getPerms() & ZooDefs.Perms.DELETE) != 0);
        return Finding.ok("rights", "may read and write " + root + (open ? ", as may anyone who can connect" : ""));
    }

    private Finding session() {
        Duration timeout = Duration.ofNanos(client.connection().timeout());
        Duration lease = client.context().lease();
        String detail = "the timeout is " + Durations.format(timeout) + ", for a lease of " + Durations.format(lease);
        boolean standalone = client.clock().isStandalone();
        if (timeout.compareTo(standalone ? lease : lease.multipliedBy(2)) >= 0) {
            return Finding.ok("session", detail);
        }
        return Finding.warning(
                "session",
                detail + (standalone ? "" : ", and an ensemble guarantees only about half of the timeout")
                        + ", so holds are lost in shorter outages than the lease would allow",
                "Raise the servers' maxSessionTimeout, and the session timeout of your own client, to "
                        + Durations.format(lease.multipliedBy(2)));
    }

    /** Asks each server for its version and role with {@code srvr}, the one command that is enabled by default. */
    CompletableFuture<List<Finding>> ofServers(String connectString) {
        Executor threads =
                task -> Threads.daemons("zookeeper-doctor").newThread(task).start();
        List<InetSocketAddress> servers = new ConnectStringParser(connectString).getServerAddresses();
        return Futures.each(servers, server -> CompletableFuture.supplyAsync(() -> version(server), threads));
    }

    private Finding version(InetSocketAddress server) {
        String address = server.getHostString() + ":" + server.getPort();
        Optional<Matcher> status = status(server).map(STATUS::matcher).filter(Matcher::find);
        if (status.isEmpty()) {
            return Finding.warning(
                    "version",
                    address + " did not report its version and role",
                    "Check that it runs and has a quorum, and that 4lw.commands.whitelist includes srvr");
        }
        Matcher parts = status.get();
        int major = Integer.parseInt(parts.group(1));
        int minor = Integer.parseInt(parts.group(2));
        String detail = "ZooKeeper " + major + "." + minor + parts.group(3) + " at " + address + ", " + parts.group(4);
        return major > 3 || (major == 3 && minor >= 6)
                ? Finding.ok("version", detail)
                : Finding.error("version", detail, "Upgrade to ZooKeeper 3.6 or later");
    }

    private Optional<String> status(InetSocketAddress server) {
        int timeout = (int) Math.max(1, client.context().requestTimeout().toMillis() / 2);
        ZKClientConfig config = client.connection().config();
        try (ClientX509Util tls = new ClientX509Util();
                Socket socket = config.getBoolean(ZKClientConfig.SECURE_CLIENT)
                        ? tls.createSSLContextAndOptions(config).createSSLSocket()
                        : new Socket()) {
            socket.connect(new InetSocketAddress(server.getHostString(), server.getPort()), timeout);
            socket.setSoTimeout(timeout);
            socket.getOutputStream().write("srvr".getBytes(UTF_8));
            return Optional.of(new String(socket.getInputStream().readNBytes(MAX_STATUS_BYTES), UTF_8));
        } catch (IOException | X509Exception.SSLContextException silent) {
            return Optional.empty();
        }
    }
}
