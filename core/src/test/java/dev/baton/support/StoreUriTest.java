package dev.baton.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.support.StoreUri.Address;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreUriTest {

    private static StoreUri parse(String uri) {
        return StoreUri.parse(uri, 6379, Set.of("guard"));
    }

    @Test
    void readsEveryPartAsPeopleTypeIt() {
        assertThat(parse(" Redis-Sentinel://app:p@ss+1@One, [::1]:7 ,under_score:8/2/?GUARD= 5s&#Main\r\n"))
                .isEqualTo(new StoreUri(
                        "redis-sentinel",
                        "app",
                        "p@ss+1",
                        List.of(new Address("one", 6379), new Address("::1", 7), new Address("under_score", 8)),
                        "/2",
                        Map.of("guard", "5s"),
                        "Main"));
    }

    @ParameterizedTest
    @CsvSource({
        "redis:localhost, must look like",
        "redis://, Address 1",
        "'redis://a,,b', Address 2",
        "redis://a:70000, port from 1 to 65535",
        "redis://a?gaurd=1s, Unknown option \"gaurd\"",
        "redis://a?guard=1s&guard=2s, twice",
        "redis://:100%@a, %25"
    })
    void namesWhatIsWrong(String uri, String cause) {
        assertThatIllegalArgumentException().isThrownBy(() -> parse(uri)).withMessageContaining(cause);
    }

    @Test
    void anyEncodedPasswordIsReadExactly() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            String password = RandomText.of(random, 20);
            String encoded = URLEncoder.encode(password, StandardCharsets.UTF_8).replace("+", "%20");

            assertThat(parse("redis://user:" + encoded + "@host:1").password()).isEqualTo(password);
        }
    }

    @Test
    void aPasswordThatWasNotEncodedIsNeverShownNorTakenForAHost() {
        Random random = new Random(2);
        for (int i = 0; i < 20_000; i++) {
            String uri = "redis://user:" + RandomText.of(random, 3) + "secret" + RandomText.of(random, 3) + "@host:1";
            try {
                assertThat(parse(uri)).hasToString("redis://host:1");
            } catch (IllegalArgumentException refused) {
                assertThat(refused).hasMessageNotContaining("secret").hasNoCause();
            }
        }
    }
}
