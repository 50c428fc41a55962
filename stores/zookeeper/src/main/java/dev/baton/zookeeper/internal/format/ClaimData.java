package dev.baton.zookeeper.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The content of a claim's znode: {@code WEIGHT live|revoked GRANTED_AT LABEL}.
 *
 * @param grantedAt in the server's milliseconds, as noted by the first renewal after a wait; otherwise 0
 */
public record ClaimData(int weight, boolean revoked, long grantedAt, String label) {

    public static ClaimData of(Znode node) {
        String[] fields = node.text().split(" ", 4);
        return new ClaimData(
                Integer.parseInt(fields[0]), fields[1].equals("revoked"), Long.parseLong(fields[2]), fields[3]);
    }

    public byte[] bytes() {
        return (weight + (revoked ? " revoked " : " live ") + grantedAt + " " + label).getBytes(UTF_8);
    }
}
