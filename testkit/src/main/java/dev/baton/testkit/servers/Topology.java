package dev.baton.testkit.servers;

import dev.baton.testkit.FaultProxy;
import java.util.List;

/** The running servers that make up one store. */
public interface Topology extends AutoCloseable {
    /** Returns the URI by which Baton reaches the store directly. */
    String uri();

    /** Returns every server, in an order that never changes. */
    List<? extends Server> servers();

    /** Opens a new route to all servers. Its faults affect only the clients that use {@link Route#uri()}. */
    default Route route() {
        return Route.open(this, server -> FaultProxy.to(server.port()));
    }

    @Override
    default void close() {
        servers().forEach(Server::close);
    }
}
