package dev.baton.redis;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.Names;
import dev.baton.support.StoreUri.Address;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A primary that Sentinels watch. Clients use only the server that a majority of all Sentinels name. Two majorities
 * overlap, so the last evidence for an old primary is older than the first use of its successor, where the pause begins.
 */
final class Sentinels implements Topology, Poller.Electorate<Sentinels.Vote> {

    /** One Sentinel's word, with the addresses of its peers. */
    record Vote(String id, Address primary, List<Address> peers) {}

    private static final Link.Listener UNHEARD = new Link.Listener() {
        @Override
        public void message(String channel, String message) {}

        @Override
        public void disrupted(Link link) {}
    };

    private final Session session;
    private final Listener listener;
    private final RedisURI uri;
    private final String name;
    private final Layout layout;
    private final Poller<Vote> poller;
    private final Map<Address, Link> sentinels = new LinkedHashMap<>();
    private final Set<Address> listed;
    /** How many have answered in one round. Only a majority can lower this, since one that starts afresh knows no others. */
    private long mostHeard;

    private long all;

    private @Nullable Route route;

    Sentinels(Session session, Listener listener, RedisURI uri) {
        this.session = session;
        this.listener = listener;
        this.uri = uri;
        this.name = uri.getSentinelMasterId();
        this.layout = Layout.single(session.context.namespace());
        this.poller = new Poller<>(session, this, listener::updated);
        uri.getSentinels().forEach(one -> add(new Address(one.getHost(), one.getPort()), one));
        this.listed = Set.copyOf(sentinels.keySet());
        this.all = listed.size();
    }

    static Factory at(RedisURI uri) {
        return (session, listener) -> new Sentinels(session, listener, uri);
    }

    private void add(Address address, RedisURI like) {
        sentinels.computeIfAbsent(address, key -> new Link(session, Link.uriOf(key, like), UNHEARD, null));
    }

    @Override
    public List<Link> voters() {
        return List.copyOf(sentinels.values());
    }

    @Override
    public CompletableFuture<Vote> ask(Link sentinel) {
        return sentinel.open().thenCompose(wire -> {
            CompletableFuture<List<Object>> id = wire.write(command("MYID"));
            CompletableFuture<List<Object>> primary = wire.write(command("GET-MASTER-ADDR-BY-NAME", name));
            return wire.send(command("SENTINELS", name)).handle((peers, error) -> {
                if (error != null) {
                    throw explain(sentinel, error);
                }
                Row address = new Row(primary.join());
                return new Vote(
                        new Row(id.join()).text(0),
                        addressOf(address.text(0), address.text(1)),
                        new Row(peers).map(peer -> addressOf(peer.valueOf("ip"), peer.valueOf("port"))));
            });
        });
    }

    private static Wire.Request<List<Object>> command(String... words) {
        CommandArgs<String, String> arguments = new CommandArgs<>(StringCodec.UTF8).addValues(words);
        return redis -> redis.dispatch(CommandType.SENTINEL, new NestedMultiOutput<>(StringCodec.UTF8), arguments);
    }

    private StoreException explain(Link sentinel, Throwable error) {
        String reply = Errors.reply(error);
        if (reply.contains("No such master")) {
            return new StoreSetupException("The Sentinel at " + sentinel.address + " watches no primary named "
                    + Names.quote(name) + ". Put a name that SENTINEL MASTERS lists after the # of the URI");
        } else if (reply.contains("unknown command")) {
            return new StoreSetupException(
                    sentinel + " is not a Sentinel. Connect with redis://, or list the Sentinels");
        }
        return Errors.explain(sentinel, error);
    }

    private static Address addressOf(String host, String port) {
        return new Address(host, Integer.parseInt(port));
    }

    @Override
    public boolean count(List<Vote> votes, long askedAt) {
        Vote latest = votes.get(votes.size() - 1);
        int announced =
                1 + votes.stream().mapToInt(vote -> vote.peers().size()).max().orElse(0);
        mostHeard = Math.max(mostHeard, votes.stream().map(Vote::id).distinct().count());
        all = Math.max(listed.size(), Math.max(announced, mostHeard));
        if (listed.size() < all) {
            // Announced addresses may not work from here, so they are used only if the URI lists too few.
            latest.peers().forEach(peer -> add(peer, uri.getSentinels().get(0)));
        }
        long agreeing = votes.stream()
                .filter(vote -> vote.primary().equals(latest.primary()))
                .map(Vote::id)
                .distinct()
                .count();
        if (agreeing <= all / 2) {
            return false;
        }
        mostHeard = Math.min(mostHeard, announced);
        dropUnannounced(votes);
        follow(latest.primary(), askedAt);
        return true;
    }

    private void dropUnannounced(List<Vote> votes) {
        for (Link link : voters()) {
            if (!listed.contains(link.address)
                    && votes.stream().noneMatch(vote -> vote.peers().contains(link.address))) {
                sentinels.remove(link.address);
                // Not at once, which would add a failed vote to the round that is being counted.
                session.execute(() -> link.drop(new StoreUnavailableException(link + " is no longer a Sentinel")));
            }
        }
    }

    private void follow(Address primary, long confirmedAt) {
        Route old = route;
        if (old != null && old.link().address.equals(primary)) {
            route = new Route(old.link(), confirmedAt);
            return;
        }
        route = new Route(new Link(session, Link.uriOf(primary, uri), listener, ServerInfo::requireSafe), confirmedAt);
        if (old != null) {
            old.link().drop(new StoreUnavailableException(old.link() + " is no longer the primary"));
            listener.moved();
        }
    }

    @Override
    public String noMajority() {
        return "No majority of the " + all + " Sentinels agrees on the primary " + Names.quote(name);
    }

    @Override
    public Layout layout() {
        return layout;
    }

    @Override
    public @Nullable Route route(int bucket) {
        return route;
    }

    @Override
    public List<Link> links() {
        List<Link> links = new ArrayList<>(sentinels.values());
        if (route != null) {
            links.add(route.link());
        }
        return links;
    }

    @Override
    public @Nullable StoreException trouble() {
        return poller.trouble();
    }

    @Override
    public void hurry(long spacing) {
        poller.hurry(spacing);
    }
}
