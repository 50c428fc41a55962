package dev.baton.zookeeper.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.CRC32;

/**
 * Where a namespace's znodes are. Names are spread over buckets, and cut to a fixed length, because a listing that
 * exceeds {@code jute.maxbuffer} breaks the client's connection.
 *
 * @param root the namespace's znode, which holds the format version
 */
public record Layout(String root) {
    public static final int FORMAT = 1;
    public static final int BUCKETS = 32;
    /** With more claims of one name, a listing could exceed {@code jute.maxbuffer} and break the connection. */
    public static final int MAX_CLAIMS = 12_000;

    private static final int MAX_KEY = 64;
    /** How much of a long name stays readable beside its digest. */
    private static final int READABLE = 20;

    /** The parent of the clients' leases. */
    public String leases() {
        return root + "/leases";
    }

    public String lease(String id) {
        return leases() + "/" + id;
    }

    /** Holds the id of the last claim that was revoked. Every client watches it. */
    public String revoked() {
        return root + "/revoked";
    }

    /** The parent of the buckets of queue directories. */
    public String queues() {
        return root + "/queues";
    }

    public String queue(String name) {
        return place(queues(), name);
    }

    /** The parent of the buckets of cells. */
    public String cells() {
        return root + "/cells";
    }

    public String cell(String key) {
        return place(cells(), key);
    }

    public static String bucketOf(String queueOrCell) {
        return queueOrCell.substring(0, queueOrCell.lastIndexOf('/'));
    }

    /** Returns the znodes below the root that always exist, parents first. */
    public List<String> skeleton() {
        List<String> paths = new ArrayList<>(List.of(leases(), revoked(), queues(), cells()));
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            paths.add(queues() + "/" + bucket);
            paths.add(cells() + "/" + bucket);
        }
        return paths;
    }

    /** Returns how the znode's name begins for every name with this prefix, and perhaps for others. */
    public static String keyPrefix(String prefix) {
        String key = encode(prefix);
        return key.substring(0, Math.min(key.length(), READABLE));
    }

    private static String place(String parent, String name) {
        String key = encode(name);
        if (key.length() > MAX_KEY) {
            // The encoder escapes '~', so no short name looks like this.
            key = key.substring(0, READABLE) + "~" + digest(name);
        }
        CRC32 checksum = new CRC32();
        checksum.update(name.getBytes(UTF_8));
        return parent + "/" + checksum.getValue() % BUCKETS + "/" + key;
    }

    /** Dots are escaped too, since "." and ".." are no valid znode names. */
    private static String encode(String name) {
        return URLEncoder.encode(name, UTF_8).replace(".", "%2E");
    }

    private static String digest(String name) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(name.getBytes(UTF_8));
            return Base64.getUrlEncoder().withoutPadding().encodeToString(hash);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every Java platform has SHA-256", e);
        }
    }
}
