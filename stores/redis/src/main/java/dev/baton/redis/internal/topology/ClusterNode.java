package dev.baton.redis.internal.topology;

import dev.baton.support.StoreUri.Address;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * One line of {@code CLUSTER NODES}: a node as some node sees it.
 *
 * @param hostname empty unless the node announces one
 * @param slots empty for a replica
 */
record ClusterNode(String id, Address address, String hostname, List<String> flags, long epoch, BitSet slots) {

    /** A node without peers does not know its own address, so it gets the address that was {@code asked}. */
    static List<ClusterNode> parseAll(String reply, Address asked) {
        return reply.lines()
                .map(line -> parse(line.split(" ", -1), asked))
                .filter(node -> !node.is("handshake") && !node.is("noaddr"))
                .toList();
    }

    /** The fields are: id, ip:port@busPort,hostname, flags, primary, ping, pong, epoch, link state, slot ranges. */
    private static ClusterNode parse(String[] fields, Address asked) {
        String[] endpoint = fields[1].split("[@,]", -1);
        int colon = endpoint[0].lastIndexOf(':');
        Address address = colon == 0
                ? asked
                : new Address(endpoint[0].substring(0, colon), Integer.parseInt(endpoint[0].substring(colon + 1)));
        BitSet slots = new BitSet();
        for (int i = 8; i < fields.length; i++) {
            if (!fields[i].startsWith("[")) { // Those in brackets are migrating.
                String[] ends = fields[i].split("-", -1);
                slots.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
            }
        }
        return new ClusterNode(
                fields[0],
                address,
                endpoint.length > 2 ? endpoint[2] : "",
                List.of(fields[2].split(",", -1)),
                Long.parseLong(fields[6]),
                slots);
    }

    /** Gives each node the address at which its peers reach it. After a restart elsewhere, its own line shows the old one. */
    static List<List<ClusterNode>> atTheirPeersAddresses(List<List<ClusterNode>> views) {
        Map<String, Address> reached = new HashMap<>();
        views.stream()
                .flatMap(List::stream)
                .filter(node -> !node.is("myself"))
                .forEach(node -> reached.put(node.id, node.address));
        UnaryOperator<ClusterNode> correct =
                node -> node.is("myself") ? node.at(reached.getOrDefault(node.id, node.address)) : node;
        return views.stream().map(view -> view.stream().map(correct).toList()).toList();
    }

    private ClusterNode at(Address other) {
        return new ClusterNode(id, other, hostname, flags, epoch, slots);
    }

    /** Only the primaries that serve slots vote in a failover. */
    boolean isVoter() {
        return is("master") && !slots.isEmpty();
    }

    boolean is(String flag) {
        return flags.contains(flag);
    }

    boolean isAt(String redirection) {
        return redirection.equals(address.host() + ":" + address.port())
                || redirection.equals(hostname + ":" + address.port());
    }
}
