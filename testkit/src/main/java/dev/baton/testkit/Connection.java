package dev.baton.testkit;

import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One relayed connection. It lasts until it is cut, or both directions have delivered the end of their stream. */
final class Connection {
    private static final byte[] NOTHING = {};

    private final ProxyFaults faults;
    private final Socket client;
    private final Socket server;
    private final StreamRelay requests;
    private final StreamRelay replies;
    private final AtomicInteger flowing = new AtomicInteger(2);
    private boolean repliesLost;

    Connection(ProxyFaults faults, Socket client, Socket server) {
        this.faults = faults;
        this.client = client;
        this.server = server;
        requests = new StreamRelay(client, server, () -> faults.delayNanos(Direction.REQUESTS), this::directionEnded);
        replies = new StreamRelay(server, client, () -> faults.delayNanos(Direction.REPLIES), this::directionEnded);
    }

    void start() {
        requests.start(request -> faults.rewrite(Direction.REQUESTS, request));
        replies.start(this::filterReply);
    }

    private synchronized byte[] filterReply(byte[] reply) {
        if (faults.takeCut()) {
            cut();
            return NOTHING;
        }
        repliesLost |= faults.swallowsReplies();
        return repliesLost ? NOTHING : faults.rewrite(Direction.REPLIES, reply);
    }

    private void directionEnded() {
        if (flowing.decrementAndGet() == 0) {
            close();
        }
    }

    void stall(Direction direction) {
        relays(direction).forEach(relay -> relay.setStalled(true));
    }

    void resume() {
        relays(Direction.BOTH).forEach(relay -> relay.setStalled(false));
    }

    long heldBytes(Direction direction) {
        return relays(direction).mapToLong(StreamRelay::heldBytes).sum();
    }

    private Stream<StreamRelay> relays(Direction direction) {
        return switch (direction) {
            case REQUESTS -> Stream.of(requests);
            case REPLIES -> Stream.of(replies);
            case BOTH -> Stream.of(requests, replies);
        };
    }

    synchronized void cutIfRepliesWereLost() {
        if (repliesLost) {
            cut();
        }
    }

    void cut() {
        cutClientSide();
        close();
    }

    void cutClientSide() {
        try (Socket closing = client) {
            closing.setSoLinger(true, 0); // Makes the close a reset.
        } catch (IOException e) {
            // It was closed already.
        }
    }

    private void close() {
        closeQuietly(client);
        closeQuietly(server);
        relays(Direction.BOTH).forEach(StreamRelay::abandon);
        faults.forget(this);
    }

    static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            // Nothing more can be done with it.
        }
    }
}
