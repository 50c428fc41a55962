package dev.baton.etcd;

import com.google.gson.JsonObject;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Cells;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.support.HttpDates;
import dev.baton.support.Names;
import dev.baton.support.records.RecordBackedStore;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.RecordStore;
import dev.baton.support.records.VersionedRecord;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each record under one key, with the revision of its last change as its version. etcd's own leases are not used:
 * their renewals bypass Raft, so only a write proves that a claim still stands.
 */
final class EtcdRecords implements RecordStore {
    /** Sorts after every character of a record's key. */
    static final String LAST = "\u007f";

    // A request may have 1.5 MiB, but etcd keeps every revision of a record until it compacts.
    private static final Limits LIMITS = new Limits(32, 2000, 100, 80_000, HttpDates.RESOLUTION);
    private static final int PAGE_SIZE = 200;

    private final Gateway gateway;
    private final Transactions transactions;
    private final String prefix;
    private final Duration lease;

    private EtcdRecords(EtcdUri uri, Gateway gateway, StoreContext context) {
        this.gateway = gateway;
        this.prefix = uri.prefix() + context.namespace() + "/";
        this.transactions = new Transactions(gateway, prefix + MARKER);
        this.lease = context.lease();
    }

    static Store open(EtcdUri uri, Supplier<HttpClient> http, StoreContext context) {
        Gateway gateway = new Gateway(uri, http, context.requestTimeout());
        if (gateway.endpoints.size() > 1) {
            Members members = Members.ask(gateway, Duration.ofMillis(500));
            members.best().ifPresent(member -> gateway.prefer(member.endpoint()));
            Finding clocks = members.clocks(context.lease());
            if (clocks.severity() == Finding.Severity.ERROR && !context.lookOnly()) {
                throw new StoreSetupException(
                        "Baton cannot use this etcd: " + clocks.detail() + ". " + clocks.advice());
            }
        }
        return RecordBackedStore.open(new EtcdRecords(uri, gateway, context), context);
    }

    @Override
    public Limits limits() {
        return LIMITS;
    }

    @Override
    public VersionedRecord read(String key) {
        Transactions.Result reply = transactions.get(prefix + key);
        List<VersionedRecord> found = recordsIn(Objects.requireNonNull(reply.response()), reply.serverTime());
        return (found.isEmpty() ? VersionedRecord.absent(key, reply.serverTime()) : found.get(0))
                .withMarker(reply.marker());
    }

    @Override
    public @Nullable VersionedRecord compareAndSet(String key, long expectedVersion, @Nullable RecordContent content) {
        String value = content == null ? null : content.text();
        Transactions.Result reply = transactions.compareAndSet(prefix + key, expectedVersion, value);
        long version = reply == null || content == null ? VersionedRecord.ABSENT : reply.revision();
        return reply == null ? null : new VersionedRecord(key, version, content, reply.serverTime(), reply.marker());
    }

    @Override
    public Page<VersionedRecord> scan(String keyPrefix, @Nullable String cursor) {
        String first = prefix + (cursor == null ? keyPrefix : cursor + "\0");
        String end = Json.bytes(prefix + keyPrefix + LAST);
        Map<String, ?> range = Map.of("key", Json.bytes(first), "range_end", end, "limit", PAGE_SIZE);
        Gateway.Reply reply = gateway.call("kv/range", range);
        List<VersionedRecord> found = recordsIn(reply.body(), reply.serverTime());
        return new Page<>(
                found,
                Json.flag(reply.body(), "more") ? found.get(found.size() - 1).key() : null);
    }

    private List<VersionedRecord> recordsIn(JsonObject range, Instant serverTime) {
        return Json.list(range, "kvs").stream()
                .map(entry -> new VersionedRecord(
                        Json.text(entry, "key").substring(prefix.length()),
                        Json.number(entry, "mod_revision"),
                        RecordContent.of(Json.text(entry, "value")),
                        serverTime))
                .toList();
    }

    @Override
    public Cells.Watch watch(Watcher watcher) {
        return new EtcdWatch(gateway, prefix, watcher);
    }

    @Override
    public String location() {
        return "etcd at " + String.join(",", gateway.endpoints) + ", keys " + Names.escape(prefix);
    }

    @Override
    public List<Finding> diagnose() {
        Members members = Members.ask(gateway, gateway.timeout);
        return List.of(members.health(), members.clocks(lease), writeRight(), compaction());
    }

    /** etcd checks the rights for both branches of a transaction, so this needs no write. */
    private Finding writeRight() {
        try {
            gateway.call("kv/txn", Map.of("failure", List.of(Json.delete(prefix + "never-written"))));
            return Finding.ok("rights", "the user may read and write " + Names.escape(prefix));
        } catch (StoreSetupException e) {
            return Finding.error("rights", "Baton cannot write", String.valueOf(e.getMessage()));
        }
    }

    private Finding compaction() {
        try {
            gateway.call("kv/range", Map.of("key", Json.bytes(prefix), "revision", 1));
        } catch (StoreUnavailableException e) {
            if (String.valueOf(e.getMessage()).contains("has been compacted")) {
                return Finding.ok("compaction", "the history has been compacted");
            }
            throw e;
        }
        return Finding.warning(
                "compaction",
                "the history has never been compacted, and every lock adds to it until the database is full",
                "Start etcd with --auto-compaction-retention=5m.");
    }

    /** Does nothing. The JDK ends an HTTP client's thread and connections once the client is no longer referenced. */
    @Override
    public void close() {}
}
