package dev.baton.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.StoreSetupException;
import dev.baton.support.Names;
import dev.baton.support.StoreUri;
import dev.baton.support.Threads;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** A URI of the form {@code etcd[s]://[user:password@]host[:port],...[/prefix][?ca=FILE&keystore=FILE&...]}. */
record EtcdUri(StoreUri parts) {
    private static final int DEFAULT_PORT = 2379;

    static EtcdUri parse(String uri) {
        StoreUri parts = StoreUri.parse(uri, DEFAULT_PORT, Set.of("ca", "keystore", "keystorepassword"));
        EtcdUri parsed = new EtcdUri(parts);
        if (!parts.scheme().matches("etcds?") || parts.fragment() != null) {
            throw new IllegalArgumentException("An etcd URI must look like etcd://host:2379 or etcds://host:2379.");
        }
        if ((parts.user() == null) != (parts.password() == null)) {
            throw new IllegalArgumentException("A login to etcd needs both parts, as in etcds://user:password@host.");
        }
        if (!parsed.usesTls() && !parts.options().isEmpty()) {
            throw new IllegalArgumentException("The options of an etcd URI are for TLS. Write etcds:// to use them.");
        }
        return parsed;
    }

    EtcdUri withoutTlsOptions() {
        if (!parts.options().isEmpty()) {
            throw new IllegalArgumentException("The HttpClient has its own TLS settings. Remove the URI's options.");
        }
        return this;
    }

    private boolean usesTls() {
        return parts.scheme().equals("etcds");
    }

    /** Returns what all of Baton's keys start with. It ends with a slash. */
    String prefix() {
        return (parts.path().isEmpty() ? "/baton" : parts.path()) + "/";
    }

    List<URI> endpoints() {
        return parts.addresses().stream()
                .map(address -> URI.create((usesTls() ? "https://" : "http://") + address))
                .toList();
    }

    HttpClient newClient() {
        HttpClient.Builder builder =
                HttpClient.newBuilder().executor(Executors.newCachedThreadPool(Threads.daemons("etcd")));
        try {
            if (!parts.options().isEmpty()) {
                SSLContext context = SSLContext.getInstance("TLS");
                context.init(keyManagers(), trustManagers(), null);
                builder.sslContext(context);
            }
        } catch (GeneralSecurityException e) {
            throw new StoreSetupException("This JVM cannot set up TLS: " + e.getMessage(), e);
        }
        return builder.build();
    }

    private TrustManager @Nullable [] trustManagers() {
        String file = parts.options().get("ca");
        if (file == null) {
            return null;
        }
        try {
            // The JDK does not read a PEM file whose lines have spaces around them.
            String pem = Files.readAllLines(Path.of(file)).stream()
                    .map(String::strip)
                    .collect(Collectors.joining("\n"));
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
                trusted.setCertificateEntry("ca" + trusted.size(), certificate);
            }
            if (trusted.size() == 0) {
                throw new CertificateException("The file has no certificate");
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(trusted);
            return factory.getTrustManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw new StoreSetupException(
                    "Cannot read the CA file " + Names.quote(file) + ". It must hold certificates in PEM format. " + e,
                    e);
        }
    }

    private KeyManager @Nullable [] keyManagers() {
        String file = parts.options().get("keystore");
        if (file == null) {
            return null;
        }
        char[] password = parts.options().getOrDefault("keystorepassword", "").toCharArray();
        try {
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(KeyStore.getInstance(new File(file), password), password);
            return factory.getKeyManagers();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new StoreSetupException(
                    "Cannot read the key store " + Names.quote(file)
                            + ". It must be a PKCS #12 file, and keystorePassword must be its password. " + e,
                    e);
        }
    }

    /** Leaves out the login and the options. */
    @Override
    public String toString() {
        return parts.toString();
    }
}
