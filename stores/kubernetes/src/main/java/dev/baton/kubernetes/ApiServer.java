package dev.baton.kubernetes;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.HttpDates;
import dev.baton.support.Names;
import dev.baton.support.Tls;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes requests to the API server at a limited rate. It uses fabric8's HTTP client, with its login and TLS settings,
 * because fabric8's typed API hides the header {@code Date}, which is the only clock that the server shows.
 */
final class ApiServer {
    static final int NOT_FOUND = 404;
    static final int CONFLICT = 409;

    private static final int TOO_MANY_REQUESTS = 429;
    private static final long LONGEST_PAUSE_SECONDS = 5;

    record Reply(int status, String body, Instant serverTime) {}

    /** A client that shares its connections with the given one, but retries nothing. */
    private record WithoutRetries(KubernetesClient given, KubernetesClient derived) {
        /** Baton retries by itself. fabric8 would go on after a call has been given up, and hide that a watch is down. */
        static WithoutRetries of(KubernetesClient given) {
            RequestConfig once = new RequestConfigBuilder(
                            given.getConfiguration().getRequestConfig())
                    .withRequestRetryBackoffLimit(0)
                    .withWatchReconnectLimit(0)
                    .build();
            return new WithoutRetries(given, given.newClient(once).adapt(KubernetesClient.class));
        }
    }

    private final Supplier<KubernetesClient> clients;
    private final RateLimiter limiter;
    private final Duration timeout;
    private final Set<String> allowedMethods = ConcurrentHashMap.newKeySet();
    private WithoutRetries current;

    ApiServer(Supplier<KubernetesClient> clients, int qps, Duration timeout) {
        this.clients = clients;
        this.timeout = timeout;
        limiter = new RateLimiter(qps, System::nanoTime);
        current = WithoutRetries.of(clients.get());
    }

    synchronized KubernetesClient client() {
        KubernetesClient given = clients.get();
        if (!given.equals(current.given())) {
            current = WithoutRetries.of(given);
        }
        return current.derived();
    }

    String url() {
        return client().getConfiguration().getMasterUrl().replaceFirst("/$", "");
    }

    /** Returns a reply that reports success, a missing object or a conflict, and throws for any other. */
    Reply call(String method, String path, @Nullable Object body) {
        HttpClient http = client().getHttpClient();
        HttpRequest.Builder request =
                http.newHttpRequestBuilder().uri(url() + path).timeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
        if (body != null) {
            String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
            request.method(method, type, client().getKubernetesSerialization().asJson(body));
        }
        HttpResponse<String> response = send(http, request.build());
        int status = response.code();
        if (response.isSuccessful() || status == NOT_FOUND || status == CONFLICT) {
            allowedMethods.add(method);
            return new Reply(status, response.body(), HttpDates.parse(header(response, "Date")));
        }
        if (status == TOO_MANY_REQUESTS) {
            String seconds = Objects.requireNonNullElse(header(response, "Retry-After"), "");
            limiter.pause(Duration.ofSeconds(
                    seconds.matches("\\d{1,9}") ? Math.min(Long.parseLong(seconds), LONGEST_PAUSE_SECONDS) : 1));
        }
        StoreException failure = explain(status, response.body());
        // An API server that has just started refuses requests until it has loaded the roles.
        if (failure instanceof StoreSetupException && allowedMethods.contains(method)) {
            throw new StoreUnavailableException(
                    "The API server may be restarting, because it allowed this before. " + failure.getMessage());
        }
        throw failure;
    }

    <T> T parse(Reply reply, Class<T> type) {
        if (reply.status() >= NOT_FOUND) {
            throw explain(reply.status(), reply.body());
        }
        return client().getKubernetesSerialization().unmarshal(reply.body(), type);
    }

    private HttpResponse<String> send(HttpClient http, HttpRequest request) {
        try {
            TimeUnit.NANOSECONDS.sleep(limiter.reserve());
            CompletableFuture<HttpResponse<String>> reply = http.sendAsync(request, String.class);
            try {
                return reply.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            } finally {
                reply.cancel(true);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("The call to Kubernetes was interrupted.", e);
        } catch (TimeoutException e) {
            throw new StoreUnavailableException(
                    "The Kubernetes API server at " + url() + " did not answer in time.", e);
        } catch (ExecutionException e) {
            if (Tls.refusedCertificate(e)) {
                throw new StoreSetupException(
                        "The certificate of " + url() + " is not trusted, or is for another host. Check the"
                                + " certificate authority in the kubeconfig.",
                        e);
            }
            throw new StoreUnavailableException(
                    "Cannot reach the Kubernetes API server at " + url() + ": " + e.getCause(), e);
        }
    }

    private static @Nullable String header(HttpResponse<?> response, String name) {
        return response.headers().entrySet().stream()
                .filter(header -> header.getKey().equalsIgnoreCase(name))
                .map(header -> header.getValue().get(0))
                .findFirst()
                .orElse(null);
    }

    private StoreException explain(int status, String body) {
        String message = body.startsWith("{")
                ? String.valueOf(client().getKubernetesSerialization()
                        .unmarshal(body, Status.class)
                        .getMessage())
                : body;
        String detail = " The server answered " + status + ": "
                + Names.escape(message.substring(0, Math.min(message.length(), 400)));
        return switch (status) {
            case 401 ->
                new StoreSetupException(
                        "Kubernetes refused the login. Check the service account's token or the kubeconfig." + detail);
            case 403 ->
                new StoreSetupException("Kubernetes refused a request. Bind a Role to this account that allows "
                        + String.join(", ", LeaseRecords.VERBS) + " on leases in coordination.k8s.io." + detail);
            case NOT_FOUND ->
                new StoreSetupException(
                        "Kubernetes cannot store Leases there. Check that the namespace exists." + detail);
            default -> new StoreUnavailableException("Kubernetes is unavailable." + detail);
        };
    }
}
