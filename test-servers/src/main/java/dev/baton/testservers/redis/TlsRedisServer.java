package dev.baton.testservers.redis;

import dev.baton.testkit.Child;
import dev.baton.testkit.Ports;
import dev.baton.testservers.Program;
import java.nio.file.Path;
import java.util.List;

/**
 * A Redis that also listens for TLS, with a self-signed certificate for the name {@code localhost} alone: reaching it as
 * 127.0.0.1 must fail a check of the host name. {@link #uri()} and {@link #call} use the plain port.
 */
public final class TlsRedisServer extends RedisServer {
    private final int tlsPort = Ports.reserve();

    private TlsRedisServer(List<String> arguments) {
        super(Program.REDIS, arguments);
        String key = directory().resolve("key.pem").toString();
        Child.run(List.of(
                "sh",
                "-c",
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=localhost"
                        + " -addext subjectAltName=DNS:localhost -keyout \"$1\" -out \"$2\"",
                "certify",
                key,
                certificate().toString()));
        addArguments("--tls-port", tlsPort, "--tls-auth-clients", "no");
        addArguments("--tls-cert-file", certificate(), "--tls-key-file", key);
    }

    public static TlsRedisServer start(String... arguments) {
        return started(new TlsRedisServer(List.of(arguments)));
    }

    public int tlsPort() {
        return tlsPort;
    }

    public String tlsUri() {
        return "rediss://" + credentials() + "localhost:" + tlsPort;
    }

    /** Returns the server's certificate, as a PEM file. */
    public Path certificate() {
        return directory().resolve("certificate.pem");
    }
}
