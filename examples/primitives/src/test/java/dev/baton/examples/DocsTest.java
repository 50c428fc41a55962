package dev.baton.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every Java example on these pages is code that the build runs. */
class DocsTest {

    @ParameterizedTest
    @CsvSource({"locks.md, main, Locks", "primitives.md, main, Primitives", "testing.md, test, TestingRecipesTest"})
    void thePageQuotesItsExamples(String page, String folder, String type) throws IOException {
        String source = Files.readString(Path.of("src", folder, "java/dev/baton/examples", type + ".java"));
        String text = Files.readString(Path.of("../../docs", page));

        assertThat(Pattern.compile("(?s)```java\n(.*?)```").matcher(text).results())
                .isNotEmpty()
                .allSatisfy(snippet -> assertThat(withoutSpaces(source)).contains(withoutSpaces(snippet.group(1))));
    }

    private static String withoutSpaces(String code) {
        return code.replaceAll("\\s+", "");
    }
}
