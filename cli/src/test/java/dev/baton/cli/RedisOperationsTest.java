package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.cli.Shell.Job;
import dev.baton.testservers.redis.RedisServer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RedisOperationsTest {
    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose
    private final Shell shell = Shell.on(Fixtures.unguarded(redis.uri()));

    @Test
    void lsListsAHundredThousandNamesInASmallHeap() {
        assertThat(shell.environment.get("BATON_OPTS")).contains("-Xmx128m");
        try (Baton baton = Baton.builder()
                .store(Fixtures.unguarded(redis.uri()))
                .lease(Duration.ofHours(1))
                .requestTimeout(Duration.ofMinutes(1))
                .shutdownGrace(Duration.ZERO)
                .connect()) {
            for (int from = 0; from < 100_000; from += 1_000) {
                CompletableFuture.allOf(IntStream.range(from, from + 1_000)
                                .mapToObj(i -> baton.lock("name:" + i).acquireAsync(Duration.ofMinutes(1)))
                                .toArray(CompletableFuture<?>[]::new))
                        .join();
            }

            String listing = shell.baton("ls").exits(0);

            assertThat(listing.lines().count()).isEqualTo(1 + 100_000);
            assertThat(listing.lines()
                            .map(line -> line.substring(0, line.indexOf(' ')))
                            .distinct()
                            .count())
                    .isEqualTo(1 + 100_000);
        }
    }

    @Test
    void lookingWritesNothing() {
        shell.baton("ls", "--store", redis.uri()).exits(0);

        assertThat(redis.call("DBSIZE")).isEqualTo("0");
    }

    @Test
    void doctorShowsTheLocationEndsWithARealLockAndWarnsOfEviction() {
        String healthy = shell.baton("doctor").exits(0);
        assertThat(healthy).containsPattern("location +Redis at " + redis.address() + ", database 0");
        assertThat(healthy).contains("version", "round", "clock").containsPattern("ok +acquire and release.*\n$");

        redis.call("CONFIG", "SET", "maxmemory", "100mb", "maxmemory-policy", "allkeys-lru");
        assertThat(shell.baton("doctor").exits(0)).containsPattern("warning +eviction.*\n +-> ");
    }

    @Test
    void aWrongPasswordIsNamedButNotShown() {
        redis.call("CONFIG", "SET", "requirepass", "right");
        shell.environment.put("BATON_STORE", "redis://:s3cret@" + redis.address());

        assertThat(shell.baton("run", "n", "--", "true").failsWith(69))
                .containsIgnoringCase("password")
                .doesNotContain("s3cret");
        Job doctor = shell.baton("doctor");
        assertThat(doctor.exits(69) + doctor.errors()).contains("reachability").doesNotContain("s3cret");
    }
}
