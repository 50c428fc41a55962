package dev.baton.support.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ImmutableTreeTest {

    @Test
    void agreesWithATreeMapAndLeavesEarlierVersionsAlone() {
        Random random = new Random(1);
        TreeMap<Integer, Integer> model = new TreeMap<>();
        ImmutableTree<Integer, Integer> tree = new ImmutableTree<>();
        for (int i = 0; i < 3000; i++) {
            ImmutableTree<Integer, Integer> before = tree;
            List<Integer> valuesBefore = List.copyOf(model.values());
            int key = random.nextInt(100);
            if (random.nextBoolean()) {
                model.put(key, i);
                tree = tree.put(key, i);
            } else {
                model.remove(key);
                tree = tree.remove(key);
            }
            int probe = random.nextInt(100);

            assertThat(tree.values()).isEqualTo(List.copyOf(model.values()));
            assertThat(tree.get(probe)).isEqualTo(model.get(probe));
            assertThat(tree.ceiling(probe))
                    .isEqualTo(
                            model.tailMap(probe).values().stream().findFirst().orElse(null));
            assertThat(before.values()).isEqualTo(valuesBefore);
        }
    }
}
