package dev.baton.zookeeper.internal.format;

import static java.lang.Integer.parseInt;

import dev.baton.spi.Claim;
import java.util.ArrayList;
import java.util.List;

/**
 * The name of a claim's znode: {@code ID_LEASE_WEIGHT_CAPACITY_SEQUENCE}. It holds all that is needed to tell from one
 * listing who must wait.
 *
 * @param weight the weight that the claim was made with. A downgrade changes only its {@link ClaimData}
 */
public record ClaimName(String text, int weight, int capacity, int sequence) {

    /** Returns the name to which the server appends the sequence number. */
    public static String prefix(Claim claim, String leaseNumber) {
        return claim.id() + "_" + leaseNumber + "_" + claim.weight() + "_" + claim.capacity() + "_";
    }

    /** Returns the claims among the children of a directory. A queue can be long, so this uses no regular expression. */
    public static List<ClaimName> parseAll(List<String> children) {
        List<ClaimName> claims = new ArrayList<>(children.size());
        for (String child : children) {
            String[] fields = child.split("_", -1);
            try {
                if (fields.length == 5 && fields[0].contains("-")) {
                    claims.add(new ClaimName(child, parseInt(fields[2]), parseInt(fields[3]), parseInt(fields[4])));
                }
            } catch (NumberFormatException notAClaim) {
                // Somebody else has created this znode, so it has no place in the queue.
            }
        }
        return claims;
    }

    /** Returns the name at the end of a claim's path. */
    public static ClaimName of(String path) {
        return parseAll(List.of(path.substring(path.lastIndexOf('/') + 1))).get(0);
    }

    public String claimId() {
        return text.substring(0, text.indexOf('_'));
    }

    /** Returns the id of the lease under which the claim was made. */
    public String lease() {
        return Claim.clientOf(text) + "_" + text.split("_", 3)[1];
    }

    /** Tells whether the directory's counter has run out. It then repeats its greatest value, or turns negative. */
    public boolean overflowed() {
        return sequence < 0 || sequence == Integer.MAX_VALUE;
    }

    /** Returns the position in the queue. The id of the transaction that created the znode matters only after an overflow. */
    public long position(long czxid) {
        return overflowed() ? Integer.MAX_VALUE + czxid : sequence;
    }
}
