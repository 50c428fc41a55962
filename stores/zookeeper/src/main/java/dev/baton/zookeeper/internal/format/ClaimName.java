package dev.baton.zookeeper.internal.format;

import static java.lang.Integer.parseInt;

import dev.baton.spi.Claim;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The name of a claim's znode: {@code ID_LEASE_WEIGHT_CAPACITY_SEQUENCE}. It holds all that is needed to tell from one
 * listing who must wait.
 *
 * @param weight the weight that the claim was made with. A downgrade changes only its {@link ClaimData}
 */
public record ClaimName(String text, int weight, int capacity, int sequence) {
    private static final Pattern FORM =
            Pattern.compile("[0-9a-f]+-[0-9a-z]+_[0-9a-z]+_(\\d{1,10})_(\\d{1,10})_(-?\\d{9,10})");

    /** Returns the name to which the server appends the sequence number. */
    public static String prefix(Claim claim, String leaseNumber) {
        return claim.id() + "_" + leaseNumber + "_" + claim.weight() + "_" + claim.capacity() + "_";
    }

    /** Returns the claims among the children of a directory. */
    public static Stream<ClaimName> parseAll(List<String> children) {
        return children.stream()
                .map(FORM::matcher)
                .filter(Matcher::matches)
                .map(parts -> new ClaimName(
                        parts.group(), parseInt(parts.group(1)), parseInt(parts.group(2)), parseInt(parts.group(3))));
    }

    public static ClaimName parse(String text) {
        return parseAll(List.of(text)).findAny().orElseThrow();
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
