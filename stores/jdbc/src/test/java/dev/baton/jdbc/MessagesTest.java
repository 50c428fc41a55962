package dev.baton.jdbc;

import static dev.baton.jdbc.BadInputTest.stackTrace;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.StoreSetupException;
import dev.baton.jdbc.internal.connection.JdbcUrl;
import dev.baton.testkit.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Errors give advice that fits, and no part of a password. */
class MessagesTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql://me:s3c/r3t==@%s/db",
                "jdbc:mysql://me:s3c?r3t@%s/db",
                "jdbc:mysql://me:s3c#r3t@%s/db",
                "jdbc:mysql://me:s3c,r3t@%s/db",
                "jdbc:mariadb://me:s3c?r3t@%s/db",
                "jdbc:h2:relative;PASSWORD=s3c&r3t",
                "jdbc:h2:relative;PASSWORD=s3c r3t;USER=me",
                "jdbc:h2:relative;PASSWORD=s3c\\;r3t"
            })
    void aPasswordWithASeparatorInItIsHiddenWhole(String url) {
        String closed = Ports.HOST + ":" + Ports.reserve();

        assertThatThrownBy(() -> Baton.connect(url.replace("%s", closed)))
                .satisfies(e -> assertThat(stackTrace(e)).doesNotContain("s3c", "r3t"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:mysql://me:s3c@r3t@db/shop", "jdbc:postgresql://me:s3c/r?3t@db/shop"})
    void aUrlWhosePasswordWouldBeTakenForAHostIsRefused(String url) {
        assertThatThrownBy(() -> JdbcUrl.parse(url)).hasMessageContaining("?user=...&password=...");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql://me:a%2Fb@one:3306,me:a%2Fb@two:3306/shop",
                "jdbc:mysql://db:3306/shop?user=me@corp&password=a/b@c",
                "jdbc:mariadb://db:3306/shop?user=me@corp",
                "jdbc:postgresql://db:5432/shop?ssl&user=me@corp"
            })
    void anAtSignThatTheDriverUnderstandsIsAccepted(String url) {
        assertThat(url).endsWith(JdbcUrl.parse(url).rest());
    }

    @Test
    void aBadSqliteFileIsNotBlamedOnAPassword(@TempDir Path directory) throws IOException {
        Path text = Files.writeString(directory.resolve("notes.txt"), "not a database\n".repeat(100));

        assertThatThrownBy(() -> Baton.connect("jdbc:sqlite:" + text))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("check its path");
    }
}
