package dev.baton.kubernetes;

import dev.baton.spi.StoreFactory;
import dev.baton.support.Names;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Objects;

/** Kubernetes stores on a client that the application already has. */
public final class KubernetesStores {
    /** How many requests a second one Baton client makes at most, unless it is given another number. */
    public static final int DEFAULT_QPS = 50;

    private KubernetesStores() {}

    /** Returns a store that keeps its Leases in the client's own Kubernetes namespace, and leaves the client open. */
    public static StoreFactory of(KubernetesClient client) {
        Objects.requireNonNull(client, "client");
        return context -> LeaseRecords.open(() -> client, null, DEFAULT_QPS, () -> {}, context);
    }

    /**
     * Returns a store that keeps its Leases in this Kubernetes namespace, and leaves the client open.
     *
     * @param qps how many requests a second Baton may make
     */
    public static StoreFactory of(KubernetesClient client, String namespace, int qps) {
        Objects.requireNonNull(client, "client");
        checkNamespace(namespace);
        if (qps < 1) {
            throw new IllegalArgumentException("qps must be at least 1, but is " + qps + ".");
        }
        return context -> LeaseRecords.open(() -> client, namespace, qps, () -> {}, context);
    }

    static String checkNamespace(String namespace) {
        if (!namespace.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
            throw new IllegalArgumentException(Names.quote(namespace)
                    + " is not a Kubernetes namespace. One has up to 63 lower-case letters, digits and dashes.");
        }
        return namespace;
    }
}
