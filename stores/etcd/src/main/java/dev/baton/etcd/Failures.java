package dev.baton.etcd;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.Names;
import dev.baton.support.Tls;
import java.util.Map;

/** Turns etcd's errors into Baton's exceptions. */
final class Failures {
    private static final Map<String, String> CURES = Map.of(
            "authentication failed", "etcd refused the login. Check the user and the password.",
            "user name is empty", "etcd needs a login. Give one in the URI, as in etcds://user:password@host.",
            "permission denied", "The etcd user lacks a right. Grant it readwrite on /baton/, or on the URI's path.",
            "space exceeded", "etcd is full. Compact it, disarm the alarm, and set --auto-compaction-retention=5m.",
            "CommonName", "etcd's gateway refuses a client certificate with a common name. Use one without.",
            "404 page", "Baton needs the JSON gateway of etcd 3.4 or later. Set enable-grpc-gateway: true.");

    private Failures() {}

    static StoreException ofReply(String endpoint, String error) {
        String detail =
                " " + endpoint + " answered: " + Names.escape(error.substring(0, Math.min(error.length(), 300)));
        for (Map.Entry<String, String> cure : CURES.entrySet()) {
            if (error.contains(cure.getKey())) {
                return new StoreSetupException(cure.getValue() + detail);
            }
        }
        return new StoreUnavailableException("etcd is unavailable." + detail);
    }

    static StoreException ofConnection(String endpoint, Throwable failure) {
        if (Tls.refusedCertificate(failure)) {
            String problem = "The certificate of " + endpoint + " is not trusted, or is for another host.";
            return new StoreSetupException(problem + " Give its CA with the option ca=FILE.", failure);
        }
        String cure = ". Check that it runs, and whether it needs etcds:// or a client certificate.";
        return new StoreUnavailableException("Cannot reach etcd at " + endpoint + ": " + failure + cure, failure);
    }
}
