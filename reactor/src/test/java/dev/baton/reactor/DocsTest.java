package dev.baton.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** Runs the Java examples of docs/reactive.md, and checks that the page shows these and the Kotlin ones as they are. */
class DocsTest {
    @AutoClose
    final Baton baton = Baton.connect("mem:" + UUID.randomUUID());

    private final Stock stock = sku -> token(sku).map(Receipt::new);

    record Receipt(long token) {}

    interface Stock {
        Mono<Receipt> take(String sku);
    }

    Mono<Receipt> buy(String sku) {
        return ReactorLocks.withLock(baton.lock("stock:" + sku), Duration.ofSeconds(5), hold -> stock.take(sku));
    }

    Mono<Receipt> buyToTheEnd(String sku) {
        return ReactorLocks.withLock(
                baton.lock("stock:" + sku),
                Duration.ofSeconds(5),
                hold -> ReactorLocks.finishBeforeRelease(stock.take(sku)));
    }

    Mono<Long> token(String sku) {
        return ReactorLocks.currentHold("stock:" + sku).map(Hold::token);
    }

    @Test
    void theExamplesRunUnderTheLock() {
        assertThat(buy("1001").block().token())
                .isLessThan(buyToTheEnd("1001").block().token());
    }

    @Test
    void thePageShowsOnlyCodeThatIsTested() throws IOException {
        String tested = Files.readString(Path.of("src/test/java/dev/baton/reactor/DocsTest.java"))
                + Files.readString(Path.of("../kotlin/src/test/kotlin/dev/baton/kotlin/DocsTest.kt"));
        Matcher examples = Pattern.compile("(?s)```(?:java|kotlin)(.*?)```")
                .matcher(Files.readString(Path.of("../docs/reactive.md")));

        assertThat(examples.results())
                .isNotEmpty()
                .allSatisfy(example -> assertThat(tested).containsIgnoringWhitespaces(example.group(1)));
    }
}
