package dev.baton.testkit;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** The connections to one port that share their faults. The monitor keeps a new connection from missing a fault. */
final class ProxyFaults {
    private final int targetPort;
    private final BiFunction<Direction, byte[], byte[]> rewrite;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private final Set<Direction> stalls = EnumSet.noneOf(Direction.class);
    private final AtomicBoolean cutAtNextReply = new AtomicBoolean();
    private volatile long requestDelayNanos;
    private volatile long replyDelayNanos;
    private volatile boolean swallowing;
    private boolean refusing;
    private int total;

    ProxyFaults(int targetPort, BiFunction<Direction, byte[], byte[]> rewrite) {
        this.targetPort = targetPort;
        this.rewrite = rewrite;
    }

    /** Returns a new group of connections to the same port, with faults of its own. */
    ProxyFaults sibling() {
        return new ProxyFaults(targetPort, rewrite);
    }

    synchronized void relay(Socket client) {
        Socket server = new Socket();
        Connection connection = new Connection(this, client, server);
        if (refusing) {
            connection.cut();
            return;
        }
        try {
            server.connect(new InetSocketAddress(Ports.LOOPBACK, targetPort), 1000);
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
        } catch (IOException e) {
            connection.cut();
            return;
        }
        total++;
        connections.add(connection);
        stalls.forEach(connection::stall);
        connection.start();
    }

    void forget(Connection connection) {
        connections.remove(connection);
    }

    synchronized void forEachConnection(Consumer<Connection> action) {
        connections.forEach(action);
    }

    void delay(Direction direction, long nanos) {
        if (direction.covers(Direction.REQUESTS)) {
            requestDelayNanos = nanos;
        }
        if (direction.covers(Direction.REPLIES)) {
            replyDelayNanos = nanos;
        }
    }

    long delayNanos(Direction way) {
        return way == Direction.REQUESTS ? requestDelayNanos : replyDelayNanos;
    }

    synchronized void stall(Direction direction, boolean newConnectionsToo) {
        if (newConnectionsToo) {
            stalls.add(direction);
        }
        connections.forEach(connection -> connection.stall(direction));
    }

    synchronized void resume() {
        stalls.clear();
        connections.forEach(Connection::resume);
    }

    void swallowReplies() {
        swallowing = true;
    }

    boolean swallowsReplies() {
        return swallowing;
    }

    void cutAtNextReply() {
        cutAtNextReply.set(true);
    }

    /** Returns true for just one reply after {@link #cutAtNextReply}. */
    boolean takeCut() {
        return cutAtNextReply.getAndSet(false);
    }

    byte[] rewrite(Direction way, byte[] bytes) {
        return rewrite.apply(way, bytes);
    }

    synchronized void refuse() {
        refusing = true;
        connections.forEach(Connection::cut);
    }

    synchronized void heal() {
        refusing = false;
        swallowing = false;
        cutAtNextReply.set(false);
        delay(Direction.BOTH, 0);
        connections.forEach(Connection::cutIfRepliesWereLost);
        resume();
    }

    int openConnections() {
        return connections.size();
    }

    synchronized int totalConnections() {
        return total;
    }

    long heldBytes(Direction direction) {
        return connections.stream()
                .mapToLong(connection -> connection.heldBytes(direction))
                .sum();
    }
}
