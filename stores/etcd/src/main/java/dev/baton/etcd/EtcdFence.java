package dev.baton.etcd;

import com.google.gson.JsonObject;
import dev.baton.Hold;
import dev.baton.StaleTokenException;
import dev.baton.StoreException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes keys in etcd on behalf of a hold, and refuses a holder once a successor has done either. A read
 * counts, because the successor's next write will be based on it. The hold may come from any store.
 *
 * <p>The check and the access are one transaction. The greatest token of each lock name is kept under {@code
 * /baton/_fence/}, or under the URI's path in place of {@code /baton}. A fence is safe for many threads. Each method throws
 * {@link StaleTokenException} if it refuses, {@link IllegalArgumentException} if the hold is not exclusive or has more than
 * 50 names, and a {@link StoreException} if etcd fails.
 */
public final class EtcdFence {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    /** Each name takes two of the 128 operations of a transaction. */
    private static final int MAX_NAMES = 50;

    private final Gateway gateway;
    private final String prefix;

    private EtcdFence(EtcdUri uri, Supplier<HttpClient> client) {
        gateway = new Gateway(uri, client, TIMEOUT);
        prefix = uri.prefix() + "_fence/";
    }

    /** Returns the fence of the etcd at this URI, which has the form of a store's. Make it once, and share it. */
    public static EtcdFence on(String uri) {
        EtcdUri parsed = EtcdUri.parse(uri);
        return new EtcdFence(parsed, parsed.newClient());
    }

    /** Returns a fence that uses the application's own HTTP client. */
    public static EtcdFence on(HttpClient client, String uri) {
        return new EtcdFence(EtcdUri.parse(uri, Set.of()), () -> client);
    }

    /** Returns the key's value as UTF-8 text, or null if it is absent, and shuts out all earlier holders. */
    public @Nullable String get(Hold hold, String key) {
        return Json.value(run(hold, Json.get(key)));
    }

    /** Sets the key's value, and shuts out all earlier holders. */
    public void put(Hold hold, String key, String value) {
        run(hold, Json.put(key, value));
    }

    /** Deletes the key, and shuts out all earlier holders. */
    public void delete(Hold hold, String key) {
        run(hold, Json.delete(key));
    }

    /**
     * A comparison with an absent key always fails, so each condition asks whether a greater token is stored. The
     * transactions for the names are nested, and the innermost one does the work.
     */
    private JsonObject run(Hold hold, Map<String, ?> operation) {
        List<String> names = List.copyOf(hold.tokens().keySet());
        if (!hold.isExclusive() || names.size() > MAX_NAMES) {
            throw new IllegalArgumentException(
                    "Only an exclusive hold of up to " + MAX_NAMES + " names can pass this fence.");
        }
        List<Map<String, ?>> work = new ArrayList<>(List.of(operation));
        names.forEach(name -> work.add(Json.put(prefix + name, sortable(hold.token(name)))));
        List<Map<String, ?>> otherwise = work;
        for (int i = names.size() - 1; i >= 0; i--) {
            String key = prefix + names.get(i);
            String token = Json.bytes(sortable(hold.token(names.get(i))));
            Map<String, ?> isStale =
                    Map.of("key", Json.bytes(key), "target", "VALUE", "result", "GREATER", "value", token);
            otherwise = List.of(Json.transaction(List.of(isStale), List.of(Json.get(key)), otherwise));
        }
        JsonObject response = Json.responses(
                        gateway.call("kv/txn", Map.of("success", otherwise)).body())
                .get(0);
        for (String name : names) {
            boolean stale = Json.flag(response, "succeeded");
            response = Json.responses(response).get(0);
            if (stale) {
                throw new StaleTokenException(
                        name, hold.token(name), Long.parseLong(Objects.requireNonNull(Json.value(response))));
            }
        }
        return response;
    }

    /** etcd compares values as bytes, so all tokens get the same number of digits. */
    private static String sortable(long token) {
        return String.format(Locale.ROOT, "%019d", token);
    }
}
