package dev.baton.redis.internal.topology;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.redis.internal.connection.Connection;
import dev.baton.redis.internal.connection.Endpoint;
import dev.baton.redis.internal.connection.Errors;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.connection.Reply;
import dev.baton.redis.internal.connection.ServerInfo;
import dev.baton.support.Names;
import dev.baton.support.StoreUri.Address;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A primary that Sentinels watch. Clients use only the server that a majority of all Sentinels name. Two majorities
 * overlap, so an old primary was last confirmed before its successor is first used, which is when the pause begins.
 */
public final class SentinelTopology extends MonitoredTopology<SentinelTopology.Vote> {
    /** One Sentinel's answer, with the addresses of the other Sentinels that it knows. */
    record Vote(String id, Address primary, List<Address> peers) {}

    private final RedisURI uri;
    private final String name;
    private final Map<Address, Endpoint> sentinels = new LinkedHashMap<>();
    private final Set<Address> listed;
    /** The most Sentinels that answered in one round. Only a majority can lower it, since a new Sentinel knows no others. */
    private long mostAnswered;

    private long total;
    private @Nullable Route route;

    public SentinelTopology(RedisRuntime runtime, Listener listener, RedisURI uri) {
        super(runtime, listener, KeyLayout.single(runtime.context.namespace()));
        this.uri = uri;
        this.name = uri.getSentinelMasterId();
        uri.getSentinels().forEach(one -> add(Endpoint.addressOf(one), one));
        this.listed = Set.copyOf(sentinels.keySet());
        this.total = listed.size();
    }

    private void add(Address address, RedisURI settings) {
        sentinels.computeIfAbsent(
                address, key -> new Endpoint(runtime, key, settings, new Endpoint.Listener() {}, null));
    }

    @Override
    List<Endpoint> voters() {
        return List.copyOf(sentinels.values());
    }

    @Override
    CompletableFuture<Vote> ask(Endpoint sentinel) {
        return sentinel.open().thenCompose(connection -> {
            CompletableFuture<List<Object>> id = connection.write(command("MYID"));
            CompletableFuture<List<Object>> primary = connection.write(command("GET-MASTER-ADDR-BY-NAME", name));
            return connection.send(command("SENTINELS", name)).handle((peers, error) -> {
                if (error != null) {
                    throw explain(sentinel, error);
                }
                Reply address = Reply.of(primary.join());
                return new Vote(
                        Reply.of(id.join()).text(0),
                        addressOf(address.text(0), address.text(1)),
                        Reply.of(peers).map(peer -> addressOf(peer.valueOf("ip"), peer.valueOf("port"))));
            });
        });
    }

    private static Connection.Command<List<Object>> command(String... words) {
        CommandArgs<String, String> arguments = new CommandArgs<>(StringCodec.UTF8).addValues(words);
        return redis -> redis.dispatch(CommandType.SENTINEL, new NestedMultiOutput<>(StringCodec.UTF8), arguments);
    }

    private StoreException explain(Endpoint sentinel, Throwable error) {
        if (Errors.reply(error).contains("No such master")) {
            return new StoreSetupException("The Sentinel at " + sentinel.address + " watches no primary named "
                    + Names.quote(name) + ". Put a name that SENTINEL MASTERS lists after the # of the URI");
        } else if (Errors.reply(error).contains("unknown command")) {
            return new StoreSetupException(
                    sentinel + " is not a Sentinel. Connect with redis://, or list the Sentinels");
        }
        return Errors.explain(sentinel, error);
    }

    private static Address addressOf(String host, String port) {
        return new Address(host, Integer.parseInt(port));
    }

    @Override
    boolean count(List<Vote> votes, long askedAt) {
        Vote latest = votes.get(votes.size() - 1);
        int announced =
                1 + votes.stream().mapToInt(vote -> vote.peers().size()).max().orElse(0);
        mostAnswered = Math.max(mostAnswered, countSentinels(votes.stream()));
        total = Math.max(listed.size(), Math.max(announced, mostAnswered));
        if (listed.size() < total) {
            // Announced addresses may not work from here, so they are used only if the URI lists too few.
            latest.peers().forEach(peer -> add(peer, uri.getSentinels().get(0)));
        }
        if (countSentinels(votes.stream().filter(vote -> vote.primary().equals(latest.primary()))) <= total / 2) {
            return false;
        }
        mostAnswered = Math.min(mostAnswered, announced);
        dropUnannounced(votes);
        follow(latest.primary(), askedAt);
        return true;
    }

    /** One Sentinel may answer at two addresses. */
    private static long countSentinels(Stream<Vote> votes) {
        return votes.map(Vote::id).distinct().count();
    }

    private void dropUnannounced(List<Vote> votes) {
        for (Endpoint voter : voters()) {
            Address address = voter.address;
            if (!listed.contains(address)
                    && votes.stream().noneMatch(vote -> vote.peers().contains(address))) {
                sentinels.remove(address);
                // Dropping it now would add a failed vote to the round that is being counted.
                runtime.execute(() -> voter.drop(new StoreUnavailableException(voter + " is no longer a Sentinel")));
            }
        }
    }

    private void follow(Address primary, long confirmedAt) {
        Endpoint old = route == null ? null : route.endpoint();
        if (old != null && old.address.equals(primary)) {
            route = new Route(old, confirmedAt);
            return;
        }
        route = new Route(new Endpoint(runtime, primary, uri, listener, ServerInfo::requireSafe), confirmedAt);
        if (old != null) {
            old.drop(new StoreUnavailableException(old + " is no longer the primary"));
            listener.primaryChanged();
        }
    }

    @Override
    public String note() {
        return "Sentinel";
    }

    @Override
    String noMajorityMessage() {
        return "No majority of the " + total + " Sentinels agrees on the primary " + Names.quote(name);
    }

    @Override
    public @Nullable Route route(int bucket) {
        return route;
    }

    @Override
    public List<Endpoint> endpoints() {
        return Stream.concat(voters().stream(), Stream.ofNullable(route).map(Route::endpoint))
                .toList();
    }
}
