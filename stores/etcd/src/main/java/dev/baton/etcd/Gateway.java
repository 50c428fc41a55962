package dev.baton.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.baton.StoreUnavailableException;
import dev.baton.support.HttpDates;
import dev.baton.support.StoreUri;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls etcd's JSON gateway. It stays with one member until that fails, and logs in again when its token expires. */
final class Gateway {
    record Reply(JsonObject body, Instant serverTime) {}

    private record Response(HttpResponse.ResponseInfo info, String body) {}

    final List<String> endpoints;
    final Duration timeout;

    private final StoreUri uri;
    private final Supplier<HttpClient> http;
    private final AtomicInteger current = new AtomicInteger();
    private volatile @Nullable String token;

    Gateway(EtcdUri uri, Supplier<HttpClient> http, Duration timeout) {
        this.uri = uri.parts();
        this.http = http;
        this.timeout = timeout;
        this.endpoints = uri.endpoints();
    }

    void prefer(String endpoint) {
        current.set(endpoints.indexOf(endpoint));
    }

    /** Calls a method such as {@code kv/range}. If a member refuses the connection, the call goes to the next one. */
    Reply call(String method, Map<String, ?> message) {
        for (int tried = 1; ; tried++) {
            int index = current.get();
            try {
                return callMember(endpoints.get(index), method, message);
            } catch (StoreUnavailableException e) {
                current.compareAndSet(index, (index + 1) % endpoints.size());
                if (!(e.getCause() instanceof ConnectException) || tried == endpoints.size()) {
                    throw e;
                }
            }
        }
    }

    Reply callMember(String endpoint, String method, Map<String, ?> message) {
        Response response = send(endpoint, request(endpoint, method, message, token(endpoint)));
        if (response.info().statusCode() != 200
                && response.body().matches("(?s).*(invalid auth token|auth store is old).*")) {
            token = null;
            response = send(endpoint, request(endpoint, method, message, token(endpoint)));
        }
        return read(endpoint, response);
    }

    /** Calls a method that answers with one line for each message, until the stream is closed. */
    CompletableFuture<HttpResponse<Stream<String>>> stream(String method, Map<String, ?> message) {
        String endpoint = endpoints.get(current.get());
        return http.get().sendAsync(request(endpoint, method, message, token(endpoint)), BodyHandlers.ofLines());
    }

    /** Returns the token to send, which is empty if there is no login. */
    private String token(String endpoint) {
        String known = token;
        if (known == null && uri.user() != null && uri.password() != null) {
            Map<String, ?> login = Map.of("name", uri.user(), "password", uri.password());
            Response response = send(endpoint, request(endpoint, "auth/authenticate", login, ""));
            // A URI may get its login before the administrator switches authentication on.
            boolean unneeded = response.body().contains("authentication is not enabled");
            known = unneeded ? "" : Json.string(read(endpoint, response).body(), "token");
            token = known;
        }
        return Objects.requireNonNullElse(known, "");
    }

    private HttpRequest request(String endpoint, String method, Map<String, ?> message, String authorization) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(endpoint + "/v3/" + method))
                .version(HttpClient.Version.HTTP_1_1)
                // A member that is cut off from its cluster then fails at once, and ends its watches.
                .header("Grpc-Metadata-Hasleader", "true")
                .POST(HttpRequest.BodyPublishers.ofString(Json.write(message)));
        return (authorization.isEmpty() ? request : request.header("Authorization", authorization)).build();
    }

    /**
     * The JDK's own timeout would cover only the headers of the reply. It also completes its future on another thread,
     * which is a new one each time on a machine with two cores. So the body is taken, and that future ended, before then.
     */
    private Response send(String endpoint, HttpRequest request) {
        CompletableFuture<Response> reply = new CompletableFuture<>();
        HttpResponse.BodyHandler<Boolean> takeBody = info -> BodySubscribers.mapping(
                BodySubscribers.ofString(UTF_8), body -> reply.complete(new Response(info, body)));
        CompletableFuture<?> exchange = http.get().sendAsync(request, takeBody);
        exchange.whenComplete((done, failure) -> {
            if (failure != null) {
                reply.completeExceptionally(failure);
            }
        });
        reply.thenRun(() -> exchange.complete(null));
        try {
            return reply.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw Failures.ofConnection(endpoint, Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("The call to etcd was interrupted.", e);
        } finally {
            if (!reply.isDone()) {
                exchange.cancel(true);
            }
        }
    }

    private static Reply read(String endpoint, Response response) {
        if (response.info().statusCode() != 200 || !response.body().startsWith("{")) {
            throw Failures.ofReply(endpoint, response.body().strip());
        }
        String date = response.info().headers().firstValue("Date").orElse(null);
        return new Reply(Json.read(response.body()), HttpDates.parse(date));
    }
}
