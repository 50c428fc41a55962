package dev.baton.testservers.records;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Plain requests to a server that a test has started. */
final class Http {
    private final HttpClient client;

    Http(@Nullable SelfSigned certificate) {
        HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        client = (certificate == null ? builder : builder.sslContext(certificate.trust())).build();
    }

    /** Returns the body of a reply that reports success, or throws {@link IllegalStateException}. */
    String send(String method, String url, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url))
                .timeout(Duration.ofSeconds(headers.length == 0 ? 2 : 30))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        try {
            HttpResponse<String> reply = client.send(
                    (headers.length == 0 ? request : request.headers(headers)).build(),
                    HttpResponse.BodyHandlers.ofString());
            if (reply.statusCode() / 100 != 2) {
                throw new IllegalStateException(url + " answered " + reply.statusCode() + ": " + reply.body());
            }
            return reply.body();
        } catch (IOException e) {
            throw new IllegalStateException(url + " did not answer", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for " + url, e);
        }
    }

    /** Returns the first string with this name in a JSON text, or an empty string. */
    static String field(String json, String name) {
        Matcher field = Pattern.compile("\"" + name + "\":\\s*\"([^\"]*)\"").matcher(json);
        return field.find() ? field.group(1) : "";
    }

    /** Returns false if the check fails, as it does while a server is down. */
    static boolean holds(BooleanSupplier check) {
        try {
            return check.getAsBoolean();
        } catch (IllegalStateException notAnswering) {
            return false;
        }
    }
}
