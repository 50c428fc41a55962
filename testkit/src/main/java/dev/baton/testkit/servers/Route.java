package dev.baton.testkit.servers;

import dev.baton.testkit.FaultProxy;
import dev.baton.testkit.Link;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;

/** One client's network path to a {@link Topology}, with a proxy in front of each server. A fault affects all proxies. */
public final class Route extends Link implements AutoCloseable {
    private static final Pattern PORT = Pattern.compile("(?<=127\\.0\\.0\\.1:)\\d+");

    private final Map<Integer, FaultProxy> proxiesByServerPort;
    private final String uri;

    private Route(Map<Integer, FaultProxy> proxiesByServerPort, String directUri) {
        super(proxiesByServerPort.values());
        this.proxiesByServerPort = proxiesByServerPort;
        uri = PORT.matcher(directUri)
                .replaceAll(port ->
                        String.valueOf(to(Integer.parseInt(port.group())).port()));
    }

    /** Opens a route with proxies of the caller's own. */
    public static Route open(Topology topology, Function<Server, FaultProxy> openProxy) {
        Map<Integer, FaultProxy> proxies = new HashMap<>();
        topology.servers().forEach(server -> proxies.put(server.port(), openProxy.apply(server)));
        return new Route(proxies, topology.uri());
    }

    /** Returns the store's URI, with the proxies in place of the servers. */
    public String uri() {
        return uri;
    }

    /** Returns the part of this route that leads to one server. */
    public FaultProxy to(Server server) {
        return to(server.port());
    }

    private FaultProxy to(int serverPort) {
        return Objects.requireNonNull(proxiesByServerPort.get(serverPort), "That server is not on this route");
    }

    @Override
    public void close() {
        proxiesByServerPort.values().forEach(FaultProxy::close);
    }
}
