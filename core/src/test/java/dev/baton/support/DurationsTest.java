package dev.baton.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {

    @ParameterizedTest
    @ValueSource(
            strings = {"90s", " 90 S\r\n", "1.5m", "1m30s", "1 min 30 sec", "90 seconds", "90000ms", "PT90S", "pt1m30s"
            })
    void readsWhatPeopleType(String text) {
        assertThat(Durations.parse(text)).isEqualTo(Duration.ofSeconds(90));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "30", "-5s", "PT-5S", "1,5s", "soon", "5 months", "P1M", "s"})
    void refusesWhatIsAmbiguous(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Durations.parse(text))
                .withMessageContaining("such as");
    }

    @Test
    void aVeryLongTimeIsForever() {
        assertThat(Durations.parse("99999999999999999999999d")).isEqualTo(Durations.FOREVER);
    }

    @Test
    void readsWhatItWrites() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            Duration duration = Duration.ofMillis(random.nextLong(1L << random.nextInt(1, 40)));
            assertThat(Durations.parse(Durations.format(duration))).isEqualTo(duration);
        }
    }
}
