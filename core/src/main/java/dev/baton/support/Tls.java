package dev.baton.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.StoreSetupException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Sets up TLS from the files that a store's URI names. */
public final class Tls {
    private Tls() {}

    /**
     * Returns a context for a client.
     *
     * @param caFile a PEM file with the certificates to trust, or null for the JVM's own
     * @param keyStoreFile a PKCS #12 file with the client's key and certificate, or null
     * @throws StoreSetupException if a file cannot be used
     */
    public static SSLContext context(@Nullable String caFile, @Nullable String keyStoreFile, String keyStorePassword) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    keyStoreFile == null ? null : keyManagers(keyStoreFile, keyStorePassword.toCharArray()),
                    caFile == null ? null : trusting(caFile).getTrustManagers(),
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new StoreSetupException("This JVM cannot set up TLS: " + e.getMessage(), e);
        } catch (IllegalArgumentException unreadable) {
            throw new StoreSetupException(String.valueOf(unreadable.getMessage()), unreadable);
        }
    }

    /** Tells whether a connection failed because the server's certificate is not trusted, or is for another host. */
    public static boolean refusedCertificate(@Nullable Throwable failure) {
        return failure != null && (failure instanceof CertificateException || refusedCertificate(failure.getCause()));
    }

    /**
     * Reads the certificates to trust from a PEM file.
     *
     * @throws IllegalArgumentException if the file cannot be used
     */
    public static TrustManagerFactory trusting(String file) {
        try {
            // The JDK refuses a byte order mark and spaces at the ends of lines, which editors and YAML often add.
            String pem =
                    Files.readString(Path.of(file), ISO_8859_1).replaceAll("(?m)^[ \\t\\xEF\\xBB\\xBF]+|[ \\t]+$", "");
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.getBytes(ISO_8859_1)))) {
                trusted.setCertificateEntry("ca" + trusted.size(), certificate);
            }
            if (trusted.size() == 0) {
                throw new CertificateException("The file has no certificate");
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(trusted);
            return factory;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException(
                    "Cannot read the CA file " + Names.quote(file) + ". It must hold certificates in PEM format. "
                            + Names.escape(e.toString()),
                    e);
        }
    }

    private static KeyManager[] keyManagers(String file, char[] password) {
        try {
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(KeyStore.getInstance(new File(file), password), password);
            return factory.getKeyManagers();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new StoreSetupException(
                    "Cannot read the key store " + Names.quote(file)
                            + ". It must be a PKCS #12 file, and its password must be given. " + e,
                    e);
        }
    }
}
