package dev.baton.testservers.records;

import dev.baton.testkit.Child;
import dev.baton.testkit.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for 127.0.0.1, with its key. It can serve as a server's, a client's and a CA's. */
public record SelfSigned(Path certificate, Path key) {
    /** The password of {@link #keyStore()}. */
    public static final String PASSWORD = "keystore-secret";

    public static SelfSigned create() {
        Path directory = Scratch.directory("tls");
        SelfSigned files = new SelfSigned(directory.resolve("certificate.pem"), directory.resolve("key.pem"));
        // etcd's gateway refuses a client certificate with a common name.
        openssl(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /O=baton-test"
                        + " -addext subjectAltName=IP:127.0.0.1",
                "-keyout",
                files.key(),
                "-out",
                files.certificate());
        return files;
    }

    /** Writes the certificate and the key to a PKCS #12 file. */
    public Path keyStore() {
        Path file = key.resolveSibling("client.p12");
        openssl("pkcs12 -export -passout pass:" + PASSWORD, "-in", certificate, "-inkey", key, "-out", file);
        return file;
    }

    /** Returns a context that trusts only this certificate. */
    public SSLContext trust() {
        try (InputStream in = Files.newInputStream(certificate)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            trusted.setCertificateEntry(
                    "test", CertificateFactory.getInstance("X.509").generateCertificate(in));
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot read " + certificate, e);
        }
    }

    private static void openssl(String words, Object... arguments) {
        Child.run(Stream.concat(
                        Stream.of(("openssl " + words).split(" ")),
                        Stream.of(arguments).map(String::valueOf))
                .toList());
    }
}
