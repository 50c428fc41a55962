package dev.baton.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class EffectsTest {

    @Test
    void eachActionRunsOnceAndInOrderEvenIfOneThrows() {
        List<String> ran = new ArrayList<>();
        Effects effects = new Effects();
        effects.add(() -> ran.add("first"));
        effects.add(() -> {
            throw new AssertionError("on purpose");
        });
        effects.add(() -> ran.add("last"));

        effects.take().run();
        effects.take().run();

        assertThat(ran).containsExactly("first", "last");
    }
}
