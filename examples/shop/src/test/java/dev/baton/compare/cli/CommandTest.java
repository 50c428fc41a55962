package dev.baton.compare.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.testkit.Ports;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class CommandTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void comparesOnServersOfItsOwn(@TempDir Path directory) throws Exception {
        Path report = directory.resolve("report.html");

        int status = run(
                "compare",
                "--json",
                "--instances",
                "1",
                "--stock",
                "30",
                "--report",
                report.toString(),
                "--strategy",
                "Baton,curator",
                "redis_lua",
                "--strategy",
                " no-lock",
                "--baton-store",
                "mem:");

        assertThat(status).as("%s", err).isZero();
        JsonNode json = JsonMapper.shared().readTree(out.toString());
        assertThat(json.findValuesAsString("strategy")).containsExactly("redis-lua", "baton", "curator", "no-lock");
        assertThat(json.findValuesAsString("sold")).startsWith("30", "30", "30");
        assertThat(json.at("/leftOut/redisson").asString()).isEqualTo("not asked for");
        assertThat(Files.readString(report)).contains("curator", "30 sold, 0 left", "H2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            compare --stock 0                        | --stock must be from 1
            compare --instances 99                   | --instances must be from 1 to 8
            compare --strategy hope                  | choose from [sql-atomic,
            compare --jdbc mysql://u:secret@db       | --jdbc starts with
            compare --jdbc jdbc:mariadb://u:secret@h | password=
            compare --store redis://:secret@db       | Unknown options: '--store'
            compare jdbc:h2:tcp://db;PASSWORD=secret | Unmatched argument
            compare --jdbc jdbc:mariadb://u:a?secret=b@h | password=
            compare --jdbc jdbc:h2:mem:test          | cannot share
            compare --baton-store mem:               | cannot share
            compare --redis redis://:secret^@db      | --redis is redis://
            compare --report .                       | Cannot write the report
            serve --strategy no-lock                 | runs only in a comparison
            serve --strategy redisson                | redisson needs --redis
            serve --port 70000                       | --port must be
            """)
    void wrongOptionsAreRefusedBeforeAnythingStarts(String line, String message) {
        assertThat(run(line.split(" "))).isEqualTo(2);
        assertThat(err.toString()).contains(message).doesNotContain("secret");
    }

    @Test
    void anUnreachableDatabaseIsNamedWithoutItsPassword() {
        String url = "jdbc:postgresql://127.0.0.1:" + Ports.reserve() + "/shop?user=u&password=secret";

        assertThat(run("compare", "--jdbc", url)).isEqualTo(3);
        assertThat(err.toString()).contains("Cannot use the database").doesNotContain("secret");
    }

    private int run(String... arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(arguments);
    }
}
