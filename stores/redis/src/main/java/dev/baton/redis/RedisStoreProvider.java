package dev.baton.redis;

import static java.util.stream.Collectors.toSet;

import dev.baton.redis.internal.connection.ClientSettings;
import dev.baton.redis.internal.connection.Guard;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.store.RestartableStore;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreProvider;
import dev.baton.support.Durations;
import dev.baton.support.StoreUri;
import dev.baton.support.Tls;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves the URIs of Redis. Only {@link java.util.ServiceLoader} has a use for this class. */
public final class RedisStoreProvider implements StoreProvider {
    private static final Set<String> OPTIONS =
            Set.of("guard", Guard.OFF_OPTION, Guard.UNGUARDED_FAILOVER_OPTION, "tls", "tls-ca");
    private static final Set<String> SENTINEL_OPTIONS = Stream.concat(
                    OPTIONS.stream(), Stream.of("sentinel-user", "sentinel-password"))
            .collect(toSet());

    @Override
    public Set<String> schemes() {
        Stream<String> schemes = Stream.of("redis", "rediss", "valkey", "valkeys")
                .flatMap(name -> Stream.of(name, name + "-sentinel", name + "-cluster"));
        return Stream.concat(schemes, Stream.of("redlock")).collect(toSet());
    }

    @Override
    public StoreFactory at(String text) {
        boolean sentinel = text.matches("(?s)\\w+-sentinel:.*");
        StoreUri uri = sentinel
                ? StoreUri.parse(text, RedisURI.DEFAULT_SENTINEL_PORT, SENTINEL_OPTIONS)
                : StoreUri.parse(text, RedisURI.DEFAULT_REDIS_PORT, OPTIONS);
        if (!sentinel && uri.fragment() != null) {
            throw new IllegalArgumentException(
                    "Only a redis-sentinel:// URI takes a name after #; write a # in a password as %23");
        }
        Function<RedisRuntime, RestartableStore> opener;
        if (sentinel) {
            opener = RedisStores.primaryAt(watchedPrimary(uri));
        } else if (uri.scheme().endsWith("-cluster")) {
            if (database(uri) != 0) {
                throw new IllegalArgumentException("A Redis Cluster has only database 0; use a namespace instead");
            }
            opener = RedisStores.clusterAt(servers(uri));
        } else if (uri.scheme().equals("redlock")) {
            opener = RedisStores.redlockAt(servers(uri));
        } else if (uri.addresses().size() == 1) {
            opener = RedisStores.primaryAt(servers(uri).get(0));
        } else {
            throw new IllegalArgumentException("A " + uri.scheme()
                    + ":// URI takes one address; for several, use redis-sentinel://, redis-cluster:// or redlock://");
        }
        ClientSettings settings = new ClientSettings(clientOptions(uri), null);
        return withGuard(new RedisStoreFactory(() -> settings, opener), uri);
    }

    private static List<RedisURI> servers(StoreUri uri) {
        return uri.addresses().stream()
                .map(address -> dataAccess(RedisURI.Builder.redis(address.host(), address.port()), uri))
                .toList();
    }

    private static RedisURI watchedPrimary(StoreUri uri) {
        if (uri.fragment() == null || uri.fragment().isEmpty()) {
            throw new IllegalArgumentException(
                    "A Sentinel URI must end with the name of the primary: redis-sentinel://host:port,...#name");
        }
        RedisURI.Builder primary = RedisURI.builder().withSentinelMasterId(uri.fragment());
        for (StoreUri.Address address : uri.addresses()) {
            RedisURI.Builder sentinel =
                    RedisURI.Builder.redis(address.host(), address.port()).withSsl(usesTls(uri));
            login(sentinel, uri.options().get("sentinel-user"), uri.options().get("sentinel-password"));
            primary.withSentinel(sentinel.build());
        }
        return dataAccess(primary, uri);
    }

    private static RedisURI dataAccess(RedisURI.Builder server, StoreUri uri) {
        // As in redis-cli, a lone word before the @ is the password.
        boolean lone = uri.password() == null;
        login(server, lone ? null : uri.user(), lone ? uri.user() : uri.password());
        return server.withSsl(usesTls(uri)).withDatabase(database(uri)).build();
    }

    private static void login(RedisURI.Builder server, @Nullable String user, @Nullable String password) {
        if (user != null) {
            server.withAuthentication(user, (password == null ? "" : password).toCharArray());
        } else if (password != null && !password.isEmpty()) {
            server.withPassword(password.toCharArray());
        }
    }

    private static int database(StoreUri uri) {
        if (!uri.path().matches("(/\\d{1,9})?")) {
            throw new IllegalArgumentException("The path of a Redis URI must be a database number, such as /0");
        }
        return uri.path().isEmpty() ? 0 : Integer.parseInt(uri.path().substring(1));
    }

    private static boolean usesTls(StoreUri uri) {
        return flag(uri, "tls")
                || uri.scheme().matches("(rediss|valkeys).*")
                || uri.options().containsKey("tls-ca");
    }

    private static ClientOptions clientOptions(StoreUri uri) {
        String authorities = uri.options().get("tls-ca");
        if (authorities == null) {
            return ClientOptions.create();
        }
        // The file is read now, so that a damaged file is not mistaken later for a bad certificate of the server.
        SslOptions tls =
                SslOptions.builder().trustManager(Tls.trusting(authorities)).build();
        return ClientOptions.builder().sslOptions(tls).build();
    }

    private static RedisStoreFactory withGuard(RedisStoreFactory plain, StoreUri uri) {
        RedisStoreFactory store =
                flag(uri, Guard.UNGUARDED_FAILOVER_OPTION) ? plain.unsafeWithUnguardedFailover() : plain;
        String time = uri.options().get("guard");
        if (!flag(uri, Guard.OFF_OPTION)) {
            return time == null ? store : store.withGuard(Durations.parse(time));
        } else if (time != null) {
            throw new IllegalArgumentException("Give either guard or unsafe-no-guard=true, not both");
        }
        return store.unsafeWithoutGuard();
    }

    private static boolean flag(StoreUri uri, String option) {
        return switch (uri.options().getOrDefault(option, "false").toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException("The option " + option + " must be true or false");
        };
    }
}
