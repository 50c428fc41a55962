package dev.baton.testservers.records;

import dev.baton.support.Threads;
import dev.baton.testkit.FaultProxy;
import dev.baton.testkit.Link;
import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Server;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Puts a {@link FaultProxy} between each pair of members of a cluster in which a member has one address for all its
 * peers. A caller is recognised by its first bytes, in which it names a port of its own.
 */
final class PeerProxies implements AutoCloseable {
    private record Member(Server server, int port, ServerSocket listener) {
        boolean isNamedIn(String greeting) {
            return greeting.contains(":" + port) || greeting.contains(":" + listener.getLocalPort());
        }
    }

    private record Way(Member from, Member to) {}

    private final List<Member> members = new CopyOnWriteArrayList<>();
    private final Map<Way, FaultProxy> proxies = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.daemons("test-peer"));

    /** Adds a member that listens for its peers on this port, and returns the port that it must announce. */
    int add(Server server, int port) {
        try {
            Member member = new Member(server, port, new ServerSocket(Ports.reserve(), 128, Ports.LOOPBACK));
            for (Member other : members) {
                proxies.put(new Way(other, member), FaultProxy.to(member.port()));
                proxies.put(new Way(member, other), FaultProxy.to(other.port()));
            }
            members.add(member);
            threads.execute(() -> accept(member));
            return member.listener().getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Link linksOf(Server server) {
        if (members.isEmpty()) {
            throw new IllegalStateException("Links between members need startWithPeerProxies()");
        }
        return new Link(proxies.entrySet().stream()
                .filter(way -> way.getKey().from().server().equals(server)
                        || way.getKey().to().server().equals(server))
                .map(Map.Entry::getValue)
                .toList());
    }

    private void accept(Member member) {
        while (!member.listener().isClosed()) {
            try {
                Socket caller = member.listener().accept();
                threads.execute(() -> relay(caller, member));
            } catch (IOException e) {
                // Either the listener was closed, which ends the loop, or one caller gave up.
            }
        }
    }

    private void relay(Socket caller, Member target) {
        try (caller) {
            byte[] first = new byte[8192];
            int length = Math.max(0, caller.getInputStream().read(first));
            String greeting = new String(first, 0, length, StandardCharsets.ISO_8859_1);
            int port = members.stream()
                    .filter(member -> !member.equals(target) && member.isNamedIn(greeting))
                    .map(member -> Objects.requireNonNull(proxies.get(new Way(member, target)))
                            .port())
                    .findFirst()
                    .orElse(target.port());
            try (Socket callee = new Socket(Ports.LOOPBACK, port)) {
                caller.setTcpNoDelay(true);
                callee.setTcpNoDelay(true);
                callee.getOutputStream().write(first, 0, length);
                threads.execute(() -> copy(callee, caller));
                copy(caller, callee);
            }
        } catch (IOException e) {
            // The caller sees its connection close, as it would without a proxy.
        }
    }

    private static void copy(Socket from, Socket to) {
        try (OutputStream out = to.getOutputStream()) {
            from.getInputStream().transferTo(out);
        } catch (IOException e) {
            // One side has closed, and now the other is closed too.
        }
    }

    @Override
    public void close() {
        proxies.values().forEach(FaultProxy::close);
        for (Member member : members) {
            try {
                member.listener().close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
