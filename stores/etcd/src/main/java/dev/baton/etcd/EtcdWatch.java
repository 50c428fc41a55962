package dev.baton.etcd;

import com.google.gson.JsonObject;
import dev.baton.StoreUnavailableException;
import dev.baton.spi.Cells;
import dev.baton.support.Threads;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.RecordStore;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One watch of all keys with a prefix. It starts at the present, so compaction cannot break it. */
final class EtcdWatch implements Cells.Watch {
    private final String prefix;
    private final RecordStore.Watcher watcher;
    private final CompletableFuture<HttpResponse<Stream<String>>> response;
    private final CompletableFuture<Boolean> created = new CompletableFuture<>();
    private final Thread reader = Threads.daemons("etcd-watch").newThread(this::read);

    /** Returns once etcd has started the watch. */
    EtcdWatch(Gateway gateway, String prefix, RecordStore.Watcher watcher) {
        this.prefix = prefix;
        this.watcher = watcher;
        Map<String, ?> range = Map.of("key", Json.bytes(prefix), "range_end", Json.bytes(prefix + EtcdRecords.LAST));
        response = gateway.stream("watch", Map.of("create_request", range));
        reader.start();
        created.completeOnTimeout(false, gateway.timeout.toNanos(), TimeUnit.NANOSECONDS);
        if (!created.join()) {
            close();
            throw new StoreUnavailableException("etcd did not start a watch.");
        }
    }

    private void read() {
        try (Stream<String> lines = response.join().body()) {
            lines.map(line -> Json.read(line).getAsJsonObject("result"))
                    .takeWhile(result -> result != null && !Json.flag(result, "canceled"))
                    .forEach(this::report);
        } catch (RuntimeException broken) {
            // The watcher polls until it has a new watch, and the polls report what is wrong.
        } finally {
            created.complete(false);
            watcher.ended();
        }
    }

    private void report(JsonObject result) {
        created.complete(true);
        for (JsonObject event : Json.list(result, "events")) {
            JsonObject entry = event.getAsJsonObject("kv");
            boolean deleted = Json.string(event, "type").equals("DELETE");
            watcher.changed(
                    Json.text(entry, "key").substring(prefix.length()),
                    Json.number(entry, "mod_revision"),
                    deleted ? null : RecordContent.of(Json.text(entry, "value")));
        }
    }

    /** On Java 17, a reader of a closed stream wakes up only if it is also interrupted. */
    @Override
    public void close() {
        response.cancel(true);
        response.thenAccept(started -> started.body().close());
        reader.interrupt();
    }
}
