package dev.baton.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.support.Threads;
import dev.baton.testservers.redis.RedisServer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/**
 * A relay to a real server that rewrites the text of commands. It makes the server show Baton's script what a hosted
 * service or a wrong clock would show it.
 */
final class RewritingProxy implements AutoCloseable {
    volatile UnaryOperator<String> rewrite;

    private final ServerSocket listener;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();

    RewritingProxy(RedisServer server, UnaryOperator<String> rewrite) throws IOException {
        this(server, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), rewrite);
    }

    RewritingProxy(RedisServer server, InetSocketAddress address, UnaryOperator<String> rewrite) throws IOException {
        this.rewrite = rewrite;
        this.listener = new ServerSocket(address.getPort(), 50, address.getAddress());
        untilClosed(() -> {
            Socket client = listener.accept();
            Socket upstream = new Socket(InetAddress.getLoopbackAddress(), server.port());
            sockets.addAll(List.of(client, upstream));
            InputStream commands = new BufferedInputStream(client.getInputStream());
            untilClosed(() -> relayCommand(commands, upstream.getOutputStream()));
            untilClosed(() -> {
                upstream.getInputStream().transferTo(client.getOutputStream());
                client.close();
            });
        });
    }

    private interface Step {
        void run() throws IOException;
    }

    private static void untilClosed(Step step) {
        Threads.daemons("test-proxy")
                .newThread(() -> {
                    try {
                        while (true) {
                            step.run();
                        }
                    } catch (IOException closed) {
                        // The test or the client has closed the socket.
                    }
                })
                .start();
    }

    private void relayCommand(InputStream in, OutputStream out) throws IOException {
        int count = readLength(in);
        StringBuilder command = new StringBuilder("*" + count + "\r\n");
        for (int i = 0; i < count; i++) {
            String argument = rewrite.apply(new String(in.readNBytes(readLength(in)), ISO_8859_1));
            in.skipNBytes(2);
            command.append('$')
                    .append(argument.length())
                    .append("\r\n")
                    .append(argument)
                    .append("\r\n");
        }
        out.write(command.toString().getBytes(ISO_8859_1));
    }

    private static int readLength(InputStream in) throws IOException {
        int length = 0;
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            length = Character.isDigit(next) ? length * 10 + next - '0' : length;
        }
        return length;
    }

    int port() {
        return listener.getLocalPort();
    }

    String uri() {
        return "redis://127.0.0.1:" + port();
    }

    /** Ends all connections with a TCP reset. */
    void resetConnections() throws IOException {
        for (Socket socket : sockets) {
            if (!socket.isClosed()) {
                socket.setSoLinger(true, 0);
                socket.close();
            }
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
