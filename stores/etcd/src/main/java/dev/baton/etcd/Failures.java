package dev.baton.etcd;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.Names;
import java.io.IOException;
import java.net.URI;
import java.security.cert.CertificateException;
import org.jspecify.annotations.Nullable;

/** Turns etcd's errors into Baton's exceptions. */
final class Failures {
    private Failures() {}

    /** Tells whether a new login would help, because the token has expired or the users have changed. */
    static boolean needsLogin(String error) {
        return error.contains("invalid auth token") || error.contains("revision of auth store is old");
    }

    static StoreException ofReply(URI endpoint, int status, String error) {
        String detail = " " + endpoint.getAuthority() + " answered: " + Names.escape(error);
        String cure = cureFor(status, error);
        return cure == null
                ? new StoreUnavailableException("etcd is unavailable." + detail)
                : new StoreSetupException(cure + detail);
    }

    private static @Nullable String cureFor(int status, String error) {
        if (error.contains("authentication failed")) {
            return "etcd refused the login. Check the user and the password.";
        } else if (error.contains("user name is empty")) {
            return "etcd needs a login. Give one in the URI, as in etcds://user:password@host.";
        } else if (error.contains("permission denied")) {
            return "The etcd user lacks a right. Grant it readwrite on the prefix of Baton's keys, which is /baton/"
                    + " unless the URI has a path.";
        } else if (error.contains("database space exceeded")) {
            return "etcd's database is full. Compact and defragment it, disarm the alarm, and start etcd with"
                    + " --auto-compaction-retention=5m.";
        } else if (error.contains("CommonName")) {
            return "etcd's gateway refuses a client certificate with a common name. Use one without, and a password.";
        } else if (status == 404) {
            return "The server has no JSON gateway at /v3. Baton needs etcd 3.4 or later with enable-grpc-gateway: true.";
        }
        return null;
    }

    static StoreException ofConnection(URI endpoint, IOException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return new StoreSetupException(
                        "The certificate of " + endpoint.getAuthority() + " is not trusted, or is for another host."
                                + " Give its CA with the option ca=FILE. " + cause.getMessage(),
                        failure);
            }
        }
        return new StoreUnavailableException(
                "Cannot reach etcd at " + endpoint + ": " + failure + ". Check that it runs, and whether it needs"
                        + " etcd:// or etcds://, or a client certificate.",
                failure);
    }
}
