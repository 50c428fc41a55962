package dev.baton.jdbc;

import dev.baton.jdbc.internal.JdbcStore;
import dev.baton.jdbc.internal.connection.JdbcUrl;
import dev.baton.jdbc.internal.connection.UrlConnections;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreProvider;
import dev.baton.support.Redactor;
import java.util.Set;

/** Serves {@code jdbc:} URLs. It is public only for {@link java.util.ServiceLoader}. */
public final class JdbcStoreProvider implements StoreProvider {

    @Override
    public Set<String> schemes() {
        return Set.of("jdbc");
    }

    @Override
    public StoreFactory at(String uri) {
        JdbcUrl url = JdbcUrl.parse(uri);
        return context -> JdbcStore.open(new UrlConnections(url, context), new Redactor(uri), context);
    }
}
