package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONG_LEASE;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreProvider;
import java.time.Duration;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** The clients that all tests of one store share, because connections are slow to open and servers limit their number. */
final class Clients implements AutoCloseable {
    static final String NAMESPACE = "contract";
    static final Duration REQUEST_TIMEOUT = Await.LONGEST_WAIT.dividedBy(2);

    final String uri;
    final StoreFactory store;
    final List<Baton> longLease;
    final Baton shortLease;
    final List<BareClient> bare;

    Clients(String uri) {
        this.uri = uri;
        store = storeAt(uri);
        // This one comes first, because a store may pause for the lease of the client that sets the namespace up.
        shortLease = builder(store).application("brief").lease(LEASE).connect();
        longLease = Stream.of("a", "b", "c", "d", "e")
                .map(application -> builder(store).application(application).connect())
                .toList();
        bare = Stream.generate(() -> new BareClient(store, NAMESPACE, LONG_LEASE))
                .limit(2)
                .toList();
    }

    static BatonBuilder builder(StoreFactory store) {
        return Baton.builder()
                .store(store)
                .namespace(NAMESPACE)
                .lease(LONG_LEASE)
                .requestTimeout(REQUEST_TIMEOUT)
                .shutdownGrace(Duration.ZERO);
    }

    static StoreFactory storeAt(String uri) {
        String scheme = uri.substring(0, uri.indexOf(':'));
        return ServiceLoader.load(StoreProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.schemes().contains(scheme))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No StoreProvider is registered for " + scheme))
                .at(uri);
    }

    @Override
    public void close() {
        longLease.forEach(Baton::close);
        shortLease.close();
        bare.forEach(BareClient::close);
    }
}
