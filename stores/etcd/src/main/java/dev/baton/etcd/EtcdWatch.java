package dev.baton.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.baton.StoreUnavailableException;
import dev.baton.spi.Cells;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.RecordStore;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;

/** One watch of all keys with a prefix. It starts at the present, so compaction cannot break it. */
final class EtcdWatch implements Flow.Subscriber<List<ByteBuffer>>, Cells.Watch {
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final String prefix;
    private final RecordStore.Watcher watcher;
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final CompletableFuture<Boolean> created = new CompletableFuture<>();

    private EtcdWatch(String prefix, RecordStore.Watcher watcher) {
        this.prefix = prefix;
        this.watcher = watcher;
    }

    static EtcdWatch open(Gateway gateway, String prefix, RecordStore.Watcher watcher) {
        EtcdWatch watch = new EtcdWatch(prefix, watcher);
        Map<String, ?> range = Map.of("key", Json.bytes(prefix), "range_end", Json.bytes(prefix + EtcdRecords.LAST));
        gateway.stream("watch", Map.of("create_request", range), watch).whenComplete((done, failure) -> watch.end());
        watch.created.completeOnTimeout(false, gateway.timeout.toNanos(), TimeUnit.NANOSECONDS);
        if (!watch.created.join()) {
            watch.close();
            throw new StoreUnavailableException("etcd did not start a watch.");
        }
        return watch;
    }

    @Override
    public void onSubscribe(Flow.Subscription lines) {
        lines.request(Long.MAX_VALUE);
        subscription.complete(lines);
    }

    /** Each message is one line. The JDK's line subscriber would take quadratic time on that of a large record. */
    @Override
    public void onNext(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            while (buffer.hasRemaining()) {
                byte next = buffer.get();
                line.write(next);
                if (next == '\n') {
                    onMessage(line.toString(UTF_8));
                    line.reset();
                }
            }
        }
    }

    private void onMessage(String message) {
        JsonObject result = Json.read(message).getAsJsonObject("result");
        if (result == null || Json.flag(result, "canceled")) {
            end();
            return;
        }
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

    @Override
    public void onError(Throwable failure) {
        end();
    }

    @Override
    public void onComplete() {
        end();
    }

    private void end() {
        created.complete(false);
        watcher.ended();
    }

    @Override
    public void close() {
        subscription.thenAccept(Flow.Subscription::cancel);
    }
}
