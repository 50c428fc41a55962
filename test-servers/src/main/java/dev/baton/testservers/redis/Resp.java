package dev.baton.testservers.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.testkit.Ports;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** Just enough of Redis's protocol to administer a server, so that the testkit needs no client library. */
final class Resp implements AutoCloseable {
    private final Socket socket;
    private final InputStream in;

    Resp(int port) throws IOException {
        socket = new Socket(Ports.LOOPBACK, port);
        socket.setSoTimeout(10_000);
        in = new BufferedInputStream(socket.getInputStream());
    }

    /** Returns the reply's values, with nested arrays flattened and nulls left out. */
    List<String> call(String... command) throws IOException {
        StringBuilder request = new StringBuilder("*" + command.length + "\r\n");
        for (String word : command) {
            request.append("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n");
        }
        socket.getOutputStream().write(request.toString().getBytes(UTF_8));
        List<String> values = new ArrayList<>();
        read(values);
        return values;
    }

    private void read(List<String> values) throws IOException {
        String line = readLine();
        String rest = line.substring(1);
        switch (line.charAt(0)) {
            case '-' -> throw new IOException(rest);
            case '*' -> {
                for (int left = Integer.parseInt(rest); left > 0; left--) {
                    read(values);
                }
            }
            case '$' -> {
                if (!rest.equals("-1")) {
                    values.add(new String(in.readNBytes(Integer.parseInt(rest)), UTF_8));
                    readLine();
                }
            }
            default -> values.add(rest);
        }
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("The server closed the connection");
            }
            line.append((char) next);
        }
        return line.toString().stripTrailing();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
