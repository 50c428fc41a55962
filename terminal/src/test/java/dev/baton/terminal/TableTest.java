package dev.baton.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TableTest {
    private final Table table = new Table("Name", "Count").alignRight(1);

    @Test
    void alignsWideCharactersAndEscapesControlCharacters() {
        table.add("库存", "7");
        table.add("a\033b", "1,000");

        assertThat(table.drain()).containsExactly("Name      Count", "库存          7", "a\\u001bb  1,000");
        assertThat(table.drain()).isEmpty();
    }

    @Test
    void writesMarkdown() {
        table.add("stock", "7");

        assertThat(table.markdown()).isEqualTo("""
                | Name  | Count |
                |-------|------:|
                | stock |     7 |
                """);
    }
}
