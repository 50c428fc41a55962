package dev.baton.etcd;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.records.HttpDates;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Calls etcd's JSON gateway. It stays with one member until that fails, and logs in again when its token has expired.
 * Unlike etcd's gRPC interface, the gateway tells the server's time, in the header {@code Date}.
 */
final class Gateway {
    record Reply(JsonObject body, Instant serverTime) {}

    private final EtcdUri uri;
    private final HttpClient http;
    private final Duration timeout;
    private final List<URI> endpoints;
    private final AtomicInteger current = new AtomicInteger();
    private volatile @Nullable String token;

    Gateway(EtcdUri uri, HttpClient http, Duration timeout) {
        this.uri = uri;
        this.http = http;
        this.timeout = timeout;
        this.endpoints = uri.endpoints();
    }

    List<URI> endpoints() {
        return endpoints;
    }

    Duration timeout() {
        return timeout;
    }

    void prefer(URI endpoint) {
        current.set(endpoints.indexOf(endpoint));
    }

    /** Calls a method such as {@code kv/range}. If a member refuses the connection, the call goes to the next one. */
    Reply call(String method, Map<String, ?> message) {
        for (int tried = 1; ; tried++) {
            int index = current.get();
            try {
                return callWithLogin(endpoints.get(index), method, message);
            } catch (StoreUnavailableException e) {
                current.compareAndSet(index, (index + 1) % endpoints.size());
                if (!(e.getCause() instanceof ConnectException) || tried == endpoints.size()) {
                    throw e;
                }
            }
        }
    }

    Reply callWithLogin(URI endpoint, String method, Map<String, ?> message) {
        String used = token(endpoint);
        HttpResponse<String> response = send(endpoint, request(endpoint, method, message, used));
        if (response.statusCode() != 200 && Failures.needsLogin(response.body())) {
            token = null;
            response = send(endpoint, request(endpoint, method, message, token(endpoint)));
        }
        return read(endpoint, response);
    }

    /** Calls a method that answers with one line for each message, for as long as the subscriber wants them. */
    CompletableFuture<?> stream(String method, Map<String, ?> message, Flow.Subscriber<List<ByteBuffer>> body) {
        URI endpoint = endpoints.get(current.get());
        return http.sendAsync(
                request(endpoint, method, message, token(endpoint)), HttpResponse.BodyHandlers.fromSubscriber(body));
    }

    /** Returns the token to send, which is empty if there is no login. */
    private String token(URI endpoint) {
        String known = token;
        String user = uri.parts().user();
        if (known != null || user == null) {
            return Objects.requireNonNullElse(known, "");
        }
        Map<String, ?> login = Map.of(
                "name", user, "password", Objects.requireNonNull(uri.parts().password()));
        HttpResponse<String> response = send(endpoint, request(endpoint, "auth/authenticate", login, ""));
        // A URI may get its login before the administrator switches authentication on.
        String fresh = response.body().contains("authentication is not enabled")
                ? ""
                : Json.string(read(endpoint, response).body(), "token");
        token = fresh;
        return fresh;
    }

    private HttpRequest request(URI endpoint, String method, Map<String, ?> message, String authorization) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(endpoint + "/v3/" + method))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(timeout)
                // A member that is cut off from its cluster then fails at once, and ends its watches.
                .header("Grpc-Metadata-Hasleader", "true")
                .POST(HttpRequest.BodyPublishers.ofString(Json.write(message)));
        return (authorization.isEmpty() ? request : request.header("Authorization", authorization)).build();
    }

    private HttpResponse<String> send(URI endpoint, HttpRequest request) {
        try {
            return http.send(request, head -> new TimedBody(timeout));
        } catch (IOException e) {
            throw Failures.ofConnection(endpoint, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("The call to etcd was interrupted.", e);
        }
    }

    private static Reply read(URI endpoint, HttpResponse<String> response) {
        String body = response.body();
        if (response.statusCode() != 200) {
            throw Failures.ofReply(
                    endpoint,
                    response.statusCode(),
                    body.strip().substring(0, Math.min(body.strip().length(), 300)));
        }
        try {
            return new Reply(
                    Json.read(body),
                    HttpDates.parse(response.headers().firstValue("Date").orElse(null)));
        } catch (JsonParseException e) {
            throw new StoreSetupException(
                    endpoint + " did not answer in JSON. Check that it is etcd's client port.", e);
        }
    }
}
