package dev.baton.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Cells;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.support.HttpDates;
import dev.baton.support.Names;
import dev.baton.support.Redactor;
import dev.baton.support.records.RecordBackedStore;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.RecordStore;
import dev.baton.support.records.VersionedRecord;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReview;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.VersionInfo;
import io.fabric8.kubernetes.client.WatcherException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps each record in one Lease, with its resource version as the record's version. */
final class LeaseRecords implements RecordStore {
    static final List<String> VERBS = List.of("get", "list", "watch", "create", "patch", "delete");

    private static final int PAGE_SIZE = 200;

    private final ApiServer server;
    private final String namespace;
    private final String leases;
    private final LeaseFormat format;
    private final Limits limits;
    private final Runnable disconnect;

    LeaseRecords(
            Supplier<KubernetesClient> client, String namespace, int qps, Runnable disconnect, StoreContext context) {
        this.namespace = namespace;
        this.disconnect = disconnect;
        server = new ApiServer(client, qps, context.requestTimeout());
        leases = "/apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases";
        format = new LeaseFormat(context.namespace());
        // Each name is renewed four times in a lease. Renewals may take two thirds of the requests.
        long names = qps * context.lease().toMillis() / 6000;
        limits = new Limits(8, (int) Math.max(1, Math.min(names, 2000)), 100, 160_000, HttpDates.RESOLUTION);
    }

    /** Opens the store in this Kubernetes namespace, or with null in the client's own. */
    static Store open(
            Supplier<KubernetesClient> client,
            @Nullable String namespace,
            int qps,
            Runnable disconnect,
            StoreContext context) {
        String chosen = namespace != null ? namespace : client.get().getNamespace();
        if (chosen == null) {
            disconnect.run();
            throw new StoreSetupException(
                    "The Kubernetes client has no namespace. Name one, as in kubernetes://NAMESPACE.");
        }
        return RecordBackedStore.open(new LeaseRecords(client, chosen, qps, disconnect, context), context);
    }

    @Override
    public Limits limits() {
        return limits;
    }

    @Override
    public VersionedRecord read(String key) {
        ApiServer.Reply reply = server.call("GET", pathOf(key), null);
        return reply.status() == ApiServer.NOT_FOUND
                ? VersionedRecord.absent(key, reply.serverTime())
                : toRecord(key, server.parse(reply, Lease.class), reply);
    }

    /** An update is a PATCH, because a PUT would create a Lease that has been deleted, whatever version it expects. */
    @Override
    public @Nullable VersionedRecord compareAndSet(String key, long expectedVersion, @Nullable RecordContent content) {
        boolean create = expectedVersion == VersionedRecord.ABSENT;
        ApiServer.Reply reply = content == null
                ? server.call(
                        "DELETE", pathOf(key), Map.of("preconditions", Map.of("resourceVersion", "" + expectedVersion)))
                : server.call(
                        create ? "POST" : "PATCH",
                        create ? leases : pathOf(key),
                        format.write(key, expectedVersion, content));
        if (reply.status() == ApiServer.CONFLICT || (reply.status() == ApiServer.NOT_FOUND && !create)) {
            return null;
        }
        return content == null
                ? VersionedRecord.absent(key, reply.serverTime())
                : new VersionedRecord(
                        key, LeaseFormat.versionOf(server.parse(reply, Lease.class)), content, reply.serverTime());
    }

    @Override
    public Page<VersionedRecord> scan(String prefix, @Nullable String cursor) {
        String query = "?limit=" + PAGE_SIZE + "&labelSelector="
                + URLEncoder.encode(LeaseFormat.LABEL + "=" + format.label(), UTF_8)
                + (cursor == null ? "" : "&continue=" + URLEncoder.encode(cursor, UTF_8));
        ApiServer.Reply reply = server.call("GET", leases + query, null);
        LeaseList list = server.parse(reply, LeaseList.class);
        List<VersionedRecord> found = list.getItems().stream()
                .filter(lease -> LeaseFormat.keyOf(lease).startsWith(prefix))
                .map(lease -> toRecord(LeaseFormat.keyOf(lease), lease, reply))
                .toList();
        String next = list.getMetadata().getContinue();
        return new Page<>(found, next == null || next.isEmpty() ? null : next);
    }

    /**
     * Starts at the version of a list. A watch with no version, or with "0", first sends every Lease, and an API server
     * may refuse that if its etcd is old.
     */
    @Override
    public Cells.Watch watch(Watcher watcher) {
        LeaseList list = server.parse(server.call("GET", leases + "?limit=1", null), LeaseList.class);
        io.fabric8.kubernetes.client.Watcher<Lease> events = new io.fabric8.kubernetes.client.Watcher<>() {
            @Override
            public void eventReceived(Action action, Lease lease) {
                if (action == Action.ADDED || action == Action.MODIFIED || action == Action.DELETED) {
                    RecordContent content = action == Action.DELETED ? null : LeaseFormat.contentOf(lease);
                    watcher.changed(LeaseFormat.keyOf(lease), LeaseFormat.versionOf(lease), content);
                }
            }

            @Override
            public void onClose(WatcherException cause) {
                watcher.ended();
            }
        };
        return server.client()
                .leases()
                .inNamespace(namespace)
                .withLabel(LeaseFormat.LABEL, format.label())
                .withResourceVersion(list.getMetadata().getResourceVersion())
                .watch(events)::close;
    }

    private String pathOf(String key) {
        return leases + "/" + format.nameOf(key);
    }

    private static VersionedRecord toRecord(String key, Lease lease, ApiServer.Reply reply) {
        return new VersionedRecord(key, LeaseFormat.versionOf(lease), LeaseFormat.contentOf(lease), reply.serverTime());
    }

    @Override
    public String location() {
        return "Kubernetes at " + new Redactor("").redact(server.url()) + ", Leases in the namespace " + namespace;
    }

    @Override
    public List<Finding> diagnose() {
        String version = server.parse(server.call("GET", "/version", null), VersionInfo.class)
                .getGitVersion();
        List<String> missing = VERBS.stream().filter(verb -> !isAllowed(verb)).toList();
        return List.of(
                Finding.ok("version", Names.escape(version)),
                missing.isEmpty()
                        ? Finding.ok("rights", "the account has all that Baton needs")
                        : Finding.error(
                                "rights",
                                "the account may not " + String.join(", ", missing) + " leases in " + namespace,
                                "Add these verbs to its Role."),
                Finding.ok("rate", "a client may have claims on " + limits.names() + " names at once"));
    }

    /** Every account may ask this about itself, and the server stores nothing. */
    private boolean isAllowed(String verb) {
        Map<String, ?> attributes =
                Map.of("namespace", namespace, "group", "coordination.k8s.io", "resource", "leases", "verb", verb);
        ApiServer.Reply reply = server.call(
                "POST",
                "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
                Map.of("spec", Map.of("resourceAttributes", attributes)));
        return server.parse(reply, SelfSubjectAccessReview.class).getStatus().getAllowed();
    }

    @Override
    public void close() {
        disconnect.run();
    }
}
