package dev.baton.etcd;

import dev.baton.spi.StoreFactory;
import java.net.http.HttpClient;
import java.util.Objects;
import java.util.Set;

/** etcd stores on an HTTP client that the application already has. */
public final class EtcdStores {
    private EtcdStores() {}

    /**
     * Returns a store that reaches the servers of this URI through this client, with its TLS settings and its proxy.
     *
     * @throws IllegalArgumentException if the URI is malformed, or has TLS options of its own
     */
    public static StoreFactory of(HttpClient client, String uri) {
        Objects.requireNonNull(client, "client");
        EtcdUri parsed = EtcdUri.parse(uri, Set.of());
        return context -> EtcdRecords.open(parsed, () -> client, context);
    }
}
