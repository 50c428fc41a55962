package dev.baton.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NamesTest {

    @Test
    void theLimitIsInBytes() {
        assertThat(Names.check("\ud83d\ude00".repeat(128))).hasSize(256);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Names.check("\ud83d\ude00".repeat(128) + "a"))
                .withMessageContaining("512 bytes");
    }

    @Test
    void whatIsNoTextIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> Names.check("")).withMessageContaining("empty");
        assertThatIllegalArgumentException().isThrownBy(() -> Names.check(null)).withMessageContaining("null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Names.check("a\ud83d"))
                .withMessageContaining("surrogate");
    }

    @Test
    void distinctNamesLookDistinctAndCannotSteerATerminal() {
        Random random = new Random(1);
        Map<String, String> namesByLook = new HashMap<>();
        for (int i = 0; i < 20_000; i++) {
            String name = Names.check(RandomText.of(random, 6));
            String shown = Names.quote(name);

            assertThat(shown).doesNotContainPattern("[\\p{Cc}\\p{Cf}]");
            assertThat(namesByLook.computeIfAbsent(shown, key -> name)).isEqualTo(name);
        }
    }
}
