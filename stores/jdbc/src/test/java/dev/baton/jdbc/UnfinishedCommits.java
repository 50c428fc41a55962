package dev.baton.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.SocketFactory;

/** Sockets for PostgreSQL's driver that send a request only up to its COMMIT, as a client that freezes just then does. */
public final class UnfinishedCommits extends SocketFactory {
    static final AtomicBoolean ARMED = new AtomicBoolean();
    static final CompletableFuture<Void> CUT_SHORT = new CompletableFuture<>();

    @Override
    public Socket createSocket() {
        return new Socket() {
            @Override
            public OutputStream getOutputStream() throws IOException {
                return new FilterOutputStream(super.getOutputStream()) {
                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        int commit =
                                !ARMED.get() ? -1 : new String(bytes, offset, length, ISO_8859_1).indexOf("COMMIT\0");
                        out.write(bytes, offset, commit < 0 ? length : commit);
                        if (commit >= 0) {
                            CUT_SHORT.complete(null);
                        }
                    }
                };
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }
}
