package dev.baton.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** A TCP relay from a free loopback port to another loopback port, with the faults of a {@link Link}. */
public final class FaultProxy extends Link implements AutoCloseable {
    private static final int BACKLOG = 1024;

    private final ServerSocket listener;
    private final ProxyFaults faults;
    private final Map<String, ProxyFaults> wiresBySource = new ConcurrentHashMap<>();

    private FaultProxy(ServerSocket listener, ProxyFaults faults) {
        super(faults);
        this.listener = listener;
        this.faults = faults;
    }

    /** Starts a relay to a port, on which nothing needs to listen yet. */
    public static FaultProxy to(int targetPort) {
        return open(targetPort, (way, bytes) -> bytes);
    }

    /**
     * Starts a relay for parties that announce addresses. It passes each piece that it reads in one direction through a
     * function, as a string with one character for each byte.
     */
    public static FaultProxy rewriting(int targetPort, Direction direction, UnaryOperator<String> rewrite) {
        return open(
                targetPort,
                (way, bytes) -> direction.covers(way)
                        ? rewrite.apply(new String(bytes, ISO_8859_1)).getBytes(ISO_8859_1)
                        : bytes);
    }

    private static FaultProxy open(int targetPort, BiFunction<Direction, byte[], byte[]> rewrite) {
        try {
            ServerSocket listener = new ServerSocket();
            listener.bind(new InetSocketAddress(Ports.LOOPBACK, Ports.reserve()), BACKLOG);
            FaultProxy proxy = new FaultProxy(listener, new ProxyFaults(targetPort, rewrite));
            StreamRelay.spawn("accept", proxy::acceptUntilClosed);
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start a proxy to port " + targetPort, e);
        }
    }

    /** Returns the port that clients connect to. */
    public int port() {
        return listener.getLocalPort();
    }

    /** Splits off later connections from one source address, such as 127.0.0.2: only the returned link affects them. */
    public Link from(String sourceAddress) {
        return new Link(wiresBySource.computeIfAbsent(sourceAddress, source -> faults.sibling()));
    }

    private void acceptUntilClosed() {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                wiresBySource
                        .getOrDefault(client.getInetAddress().getHostAddress(), faults)
                        .relay(client);
            } catch (IOException e) {
                // Either the proxy was closed, which ends the loop, or one client gave up.
            }
        }
    }

    @Override
    public void close() {
        Connection.closeQuietly(listener);
        faults.refuse();
        wiresBySource.values().forEach(ProxyFaults::refuse);
    }
}
