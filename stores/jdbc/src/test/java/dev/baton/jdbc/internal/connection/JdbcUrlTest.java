package dev.baton.jdbc.internal.connection;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://a:1,b:2,c:3/shop?password=x,y | jdbc:postgresql://b:2,c:3,a:1/shop?password=x,y
            jdbc:mariadb:sequential://a,b/shop              | jdbc:mariadb://b,a/shop
            jdbc:mysql://[::1]:1,[::1]:2?user=$1            | jdbc:mysql://[::1]:2,[::1]:1?user=$1
            """)
    void theFirstHostGoesLastAndAllElseStays(String url, String next) {
        assertThat(JdbcUrl.parse(url).withFirstHostLast()).isEqualTo(JdbcUrl.parse(next));
    }

    /** Without its {@code tcp:}, an H2 URL would name a local file, in which the client would lock nobody out. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:h2:tcp://a:9092/locks",
                "jdbc:h2:tcp://a,b/locks",
                "jdbc:sqlite:file://localhost/locks.db",
                "jdbc:mysql:aws://a/shop",
                "jdbc:mysql://user:secret@a,user:secret@b/shop"
            })
    void aUrlWithNoOtherHostToTryIsLeftAlone(String url) {
        assertThat(JdbcUrl.parse(url).withFirstHostLast()).isEqualTo(JdbcUrl.parse(url));
    }
}
