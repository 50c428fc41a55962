package dev.baton.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis://:s3cr3t@db:6379",
                "mongodb://me:s3c%2Fr3t@one,two/shop",
                "jdbc:mariadb://me:s3c?r3t=x@db/shop",
                "jdbc:mysql://me:s3c@r3t@db/shop",
                "jdbc:postgresql://db:5432/shop?user=me&password=s3c@r3t&ssl=true",
                "jdbc:h2:mem:shop;PASSWORD=s3c&r3t;USER=me"
            })
    void hidesThePasswordOfAUriWhetherOrNotItKnowsTheUri(String uri) {
        for (Redactor redactor : new Redactor[] {new Redactor(uri), new Redactor("")}) {
            assertThat(redactor.redact("Cannot open " + uri + " today"))
                    .doesNotContain("s3c", "r3t")
                    .endsWith(" today");
        }
    }

    @Test
    void hidesAPieceOfAPasswordThatADriverQuotesInACause() {
        Redactor redactor = new Redactor("jdbc:mariadb://me:s3c?r3t=x@db/shop");

        Throwable clean = redactor.redact(new IOException("Failed", new IOException("Incorrect port value : s3c")));

        assertThat(clean).hasMessage("Failed").cause().hasMessage("Incorrect port value : ***");
    }

    @Test
    void leavesAUriWithoutAPasswordAlone() {
        String uri = "jdbc:mariadb://db:3306/shop?user=me@corp";

        assertThat(new Redactor(uri).redact(uri)).isEqualTo(uri);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql", "postgresql"})
    void refusesAJdbcUrlWhosePasswordLooksLikeAnOption(String kind) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Redactor.checkJdbcUrl("jdbc:" + kind + "://me:s3c?r3t=x@db/shop"))
                .withMessageContaining("?user=...&password=...")
                .withMessageNotContaining("s3c");
    }
}
