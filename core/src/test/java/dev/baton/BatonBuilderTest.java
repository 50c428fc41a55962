package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatonBuilderTest {

    @ParameterizedTest
    @CsvSource({
        "consul://user:secret@host, 'Unknown scheme \"consul\"'",
        "'\"redis://user:secret@host\"', Remove the quotes",
        "valkeys-cluster://user:secret@host, dev.baton:baton-redis",
        "mongodb+srv://user:secret@host, dev.baton:baton-mongodb",
        "jdbc:h2:mem:x;password=secret, META-INF/services/dev.baton.spi.StoreProvider",
        "127.0.0.1:6379, must start with a scheme",
        "redis://user:secret@host, dev.baton:baton-redis",
        "jdbc:postgresql://host/db?password=secret, dev.baton:baton-jdbc",
        "mem:?password=secret, takes no options"
    })
    void aBadUriIsExplainedWithoutItsPassword(String uri, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Baton.connect(uri))
                .withMessageContaining(cause)
                .withMessageNotContaining("secret");
    }

    @Test
    void aLeaseOutOfRangeIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Baton.builder().lease(Duration.ofMillis(999)))
                .withMessage("The lease must be at least 1s, but is 999ms");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Baton.builder().lease(Duration.ofSeconds(Long.MAX_VALUE)))
                .withMessageContaining("at most 24h");
    }

    @Test
    void letterCaseAndStraySpacesDoNotSplitAStore() {
        try (Baton a = Baton.builder()
                        .store(" MEM:Case\r\n")
                        .namespace(" Shop ")
                        .connect();
                Baton b = Baton.builder().store("mem:case").namespace("shop").connect();
                Baton elsewhere = Baton.connect("mem:case");
                Hold hold = a.lock("x").acquireAsync(Duration.ZERO).join()) {
            assertThat(hold.isValid()).isTrue();
            assertThat(b.lock("x").tryLock()).isFalse();
            assertThat(elsewhere.lock("x").tryLock()).isTrue();
            elsewhere.lock("x").unlock();
        }
    }
}
