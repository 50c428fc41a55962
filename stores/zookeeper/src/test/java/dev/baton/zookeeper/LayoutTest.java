package dev.baton.zookeeper;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingInt;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.zookeeper.internal.format.ClaimName;
import dev.baton.zookeeper.internal.format.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.common.PathUtils;
import org.junit.jupiter.api.Test;

class LayoutTest {
    private static final int MAX_BUFFER = 0xfffff;
    private static final List<String> PIECES =
            List.of("a", "A", ".", "/", " ", "+", "%", "%2E", "~", "*", "\0", "é", "😀", "\uFFFF", "zookeeper");

    private final Layout layout = new Layout("/baton/default");

    @Test
    void distinctNamesHaveDistinctValidZnodesThatTheirPrefixesFind() {
        Random random = new Random(1);
        Map<String, String> names = new HashMap<>();
        for (int i = 0; i < 20_000; i++) {
            String start = text(random, random.nextInt(3));
            String name = start + text(random, 1 + random.nextInt(i % 2 == 0 ? 2 : 40));
            String path = layout.queue(name);

            PathUtils.validatePath(path);
            assertThat(ZKPaths.split(path)).hasSize(5).last().asString().startsWith(Layout.keyPrefix(start));
            assertThat(names.put(ZKPaths.getNodeFromPath(path), name)).isIn(null, name);
        }
    }

    @Test
    void aHundredThousandLongNamesFillAThirdOfAListingAtMost() {
        Map<String, Integer> bytes = IntStream.range(0, 100_000)
                .mapToObj(i -> ZKPaths.getPathAndNode(layout.queue("x".repeat(100) + i)))
                .collect(groupingBy(
                        ZKPaths.PathAndNode::getPath,
                        summingInt(place -> Integer.BYTES + place.getNode().length())));

        assertThat(bytes.values()).allMatch(size -> size < MAX_BUFFER / 3);
    }

    @Test
    void theLongestQueueFitsAListing() {
        String longest = "f".repeat(16) + "-" + "z".repeat(13) + "_zzz_2147483647_2147483647_-2147483648";

        assertThat(ClaimName.of(longest)).isNotNull();
        assertThat(Layout.MAX_CLAIMS * (Integer.BYTES + longest.length())).isLessThan(MAX_BUFFER);
    }

    private static String text(Random random, int pieces) {
        return random.ints(pieces, 0, PIECES.size()).mapToObj(PIECES::get).collect(joining());
    }
}
