package dev.baton.etcd;

import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreProvider;
import java.util.Set;

/** Serves {@code etcd://} and, with TLS, {@code etcds://}. */
public final class EtcdStoreProvider implements StoreProvider {
    /** Is called by {@link java.util.ServiceLoader}. */
    public EtcdStoreProvider() {}

    @Override
    public Set<String> schemes() {
        return Set.of("etcd", "etcds");
    }

    @Override
    public StoreFactory at(String uri) {
        EtcdUri parsed = EtcdUri.parse(uri);
        return context -> EtcdRecords.open(parsed, parsed.newClient(), context);
    }
}
