package dev.baton.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.StoreSetupException;
import dev.baton.support.records.RecordContent;
import dev.baton.support.records.VersionedRecord;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;

/**
 * How a record is kept in a Lease. Its name is a hash, because few keys are valid names. The key and the content are
 * annotations, and a label tells Baton's namespaces apart.
 */
record LeaseFormat(String namespace) {
    static final String LABEL = "baton.dev/namespace";

    private static final String KEY = "baton.dev/key";
    private static final String CONTENT = "baton.dev/content";
    /** Makes each write a change. The server keeps the old version if a write changes nothing. */
    private static final String PREVIOUS = "baton.dev/previous-version";
    /** All annotations of an object may have 256 KiB. The rest of a larger cell goes into the field holderIdentity. */
    private static final int MAX_ANNOTATION = 250_000;

    String nameOf(String key) {
        return "baton-" + hash(namespace + "/" + key);
    }

    /** A label has at most 63 characters and ends with a letter or a digit. Other namespaces get a hash. */
    String label() {
        return namespace.matches(".{0,62}[a-z0-9]") ? namespace : "H" + hash(namespace);
    }

    /** Returns a new Lease, or with a version a merge patch that applies only to that version. */
    Map<String, ?> write(String key, long expectedVersion, RecordContent content) {
        String text = content.text();
        int split = Math.min(text.length(), MAX_ANNOTATION);
        Map<String, Object> metadata = new HashMap<>(Map.of(
                "name", nameOf(key),
                "labels", Map.of(LABEL, label()),
                "annotations", Map.of(KEY, key, CONTENT, text.substring(0, split), PREVIOUS, "" + expectedVersion)));
        if (expectedVersion != VersionedRecord.ABSENT) {
            metadata.put("resourceVersion", Long.toString(expectedVersion));
        }
        return Map.of(
                "apiVersion",
                "coordination.k8s.io/v1",
                "kind",
                "Lease",
                "metadata",
                metadata,
                "spec",
                Map.of("holderIdentity", text.substring(split)));
    }

    static String keyOf(Lease lease) {
        return lease.getMetadata().getAnnotations().getOrDefault(KEY, "");
    }

    static RecordContent contentOf(Lease lease) {
        String rest = lease.getSpec() == null ? null : lease.getSpec().getHolderIdentity();
        return RecordContent.of(
                lease.getMetadata().getAnnotations().getOrDefault(CONTENT, "") + Objects.requireNonNullElse(rest, ""));
    }

    static long versionOf(Lease lease) {
        String version = lease.getMetadata().getResourceVersion();
        if (!version.matches("[1-9]\\d{0,14}")) {
            throw new StoreSetupException("This API server's resource versions are not numbers of up to 15 digits, so"
                    + " Baton cannot make tokens of them. Use another store.");
        }
        return Long.parseLong(version);
    }

    private static String hash(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 20);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }
}
