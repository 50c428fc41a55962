package dev.baton.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.benchmarks.locks.Locks;
import dev.baton.benchmarks.locks.Mode;
import dev.baton.benchmarks.report.Result;
import dev.baton.benchmarks.report.Results;
import dev.baton.benchmarks.report.Score;
import dev.baton.testservers.redis.RedisServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks that the command works. Nothing here depends on how fast anything is. */
class BenchTest {
    private final StringWriter output = new StringWriter();

    @TempDir
    Path folder;

    @Test
    void measuresEveryContenderOnRedis() throws IOException {
        Path saved = folder.resolve("saved.json");

        int status =
                bench("--stores Redis --workloads hot --rounds 2 --seconds 0.1 --warm-up 0 --guard 3s --save", saved);

        assertThat(status).as(output.toString()).isZero();
        assertThat(Results.merge(List.of(saved)).get(0).scores())
                .allMatch(score -> score.rates().size() == 2 && score.maxMillis() > 0)
                .extracting(Score::contender)
                .contains("Baton", "Baton 0.1.0", "Redisson", "Spring Integration", "The JDK's lock");
        assertThat(output.toString()).contains("### Redis", "| hot ", "guard=3s");
    }

    @ParameterizedTest
    @EnumSource(names = {"HOT", "READ_WRITE", "SEMAPHORE"})
    void catchesALockThatDoesNotLock(Workload workload) {
        Locks none = new Locks() {
            @Override
            public void hold(Mode mode, String name, Body body) {
                body.run();
            }

            @Override
            public void close() {}
        };
        try (RedisServer data = RedisServer.start();
                Clients clients = new LocalClients(workload, 1, "none", () -> none, data.uri())) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> {
                        for (int round = 0; round < 200; round++) {
                            Measurement.checked(clients, Duration.ofMillis(100), 0, data);
                        }
                    })
                    .withMessageMatching(".*(updates were lost|changed under a read lock|too many in)");
        }
    }

    @Test
    void aLaterRunReplacesItsWorkloadsOnThePage() throws IOException {
        Path page = Files.writeString(
                folder.resolve("page.md"), "before\n<!-- results -->\nstale\n<!-- end of results -->\nafter\n");
        Path first = folder.resolve("first.json");
        Path second = folder.resolve("second.json");
        Results.write(first, List.of(result("Redis", 7777), result("ZooKeeper", 1500)));
        Results.write(second, List.of(result("Redis", 3000)));

        assertThat(bench("report --page", page, first, second)).isZero();

        assertThat(Files.readString(page))
                .containsSubsequence("before", "### Redis", "3,000", "6.00x", "### ZooKeeper", "3.00x", "after")
                .doesNotContain("stale", "7,777");
        assertThat(folder.resolve("benchmarks.svg")).content().contains(">3,000<", ">1,500<");
    }

    @ParameterizedTest
    @CsvSource({
        "--stores oracle, is none of",
        "--rounds 0, --rounds must be at least 1",
        "--seconds NaN, --seconds from",
        "--stores zookeeper --contenders redisson, None of these contenders",
        "report --page absent.md absent.json, There is no file absent.json"
    })
    void refusesWrongUsage(String arguments, String message) {
        assertThat(bench(arguments)).isEqualTo(2);
        assertThat(output.toString()).contains(message);
    }

    private static Result result(String store, double rate) {
        return new Result(
                store,
                "hot",
                "Conditions.",
                "Requests",
                List.of(
                        new Score("Baton", Score.Role.BATON, List.of(rate + 900, rate, 1.0), 1, 1, 2, 0.5),
                        new Score("Peer", Score.Role.PEER, List.of(400.0, 600.0), 1, 1, 2, 3)));
    }

    private int bench(String words, Path... paths) {
        Stream<String> arguments =
                Stream.concat(Stream.of(words.split(" ")), Stream.of(paths).map(Path::toString));
        return Bench.commandLine()
                .setOut(new PrintWriter(output, true))
                .setErr(new PrintWriter(output, true))
                .execute(arguments.toArray(String[]::new));
    }
}
