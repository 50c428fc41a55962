package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.JobRun;
import dev.baton.cli.Shell.Job;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RunTest {
    private final String store = Fixtures.newSqlite();

    @AutoClose
    private final Shell shell = Shell.on(store);

    @AutoClose
    private final Baton baton = Fixtures.client(store).connect();

    @Test
    void passesOnStreamsTokenAndExitStatus() throws Exception {
        Job run = shell.baton("run", "n", "--", "sh", "-c", "cat; echo $BATON_TOKEN; echo oops >&2; exit 42");
        run.process().send("input");
        run.process().closeInput();

        String[] lines = run.exits(42).split("\n", -1);
        assertThat(lines[0]).isEqualTo("input");
        assertThat(run.errors()).isEqualTo("oops\n");
        try (Hold next = baton.lock("n").acquire(Duration.ZERO)) {
            assertThat(Long.parseLong(lines[1])).isPositive().isLessThan(next.token());
        }
        assertThat(shell.temp).isEmptyDirectory();
    }

    @Test
    void keepsNamesAndArgumentsExactInTheCLocale() throws Exception {
        Files.writeString(shell.directory.resolve("file"), "expanded");
        Files.writeString(shell.directory.resolve("job"), """
                LC_ALL=C exec baton run -- '-é😀 ' -- sh -c 'printf "[%s]" "$LC_ALL" "$@"; echo; read -r _' sh \\
                  'ü' @file '$(id)' '*' '' '"q"' -- --help
                """);
        Job run = shell.script(". ./job").printed("[");

        assertThat(baton.inspector().show("-é😀 ").lock().holders()).hasSize(1);
        run.process().send("");
        assertThat(run.exits(0)).isEqualTo("[C][ü][@file][$(id)][*][][\"q\"][--][--help]\n");
    }

    @Test
    void namesTheHolderWhenBusy() throws Exception {
        try (Hold unused = baton.lock("n").acquire(Duration.ZERO)) {
            assertThat(shell.baton("run", "n", "--no-wait", "--", "touch", "ran")
                            .failsWith(75))
                    .contains("pid " + ProcessHandle.current().pid());
            shell.baton("run", "n", "--wait", " PT0.2S", "--", "touch", "ran").failsWith(75);
        }
        assertThat(shell.directory).isEmptyDirectory();
    }

    @Test
    void releasesWhenTheProgramDoesNotExist() {
        assertThat(shell.baton("run", "n", "--", "no-such-program").failsWith(127))
                .contains("no-such-program");
        assertThat(baton.inspector().show("n").lock().isFree()).isTrue();
    }

    @Test
    void sharedRunsBesideAReader() throws Exception {
        try (Hold unused = baton.readWriteLock("n").readLock().acquire(Duration.ZERO)) {
            assertThat(shell.baton("run", "n", "--shared", "--no-wait", "--", "echo", "in")
                            .exits(0))
                    .isEqualTo("in\n");
        }
    }

    @Test
    void permitsTakesOneOfSoMany() throws Exception {
        try (Hold unused = baton.semaphore("n", 2).acquire(1, Duration.ZERO)) {
            shell.baton("run", "n", "--permits", "2", "--", "sh", "-c", "echo in; cat")
                    .printed("in");

            assertThat(baton.semaphore("n", 2).tryAcquire(1, Duration.ZERO)).isEmpty();
            assertThat(shell.baton("run", "n", "--permits", "3", "--", "true").failsWith(2))
                    .contains("2", "3");
        }
    }

    @Test
    void oncePerRunsOnceAndRecordsTheOutcome() {
        String[] line = {"run", "n", "--once-per", "1h", "--", "sh", "-c", "echo ran; exit 3"};
        assertThat(shell.baton(line).exits(3)).isEqualTo("ran\n");

        Job again = shell.baton(line);
        assertThat(again.exits(0)).isEmpty();
        assertThat(again.errors())
                .hasLineCount(1)
                .contains("Skipped \"n\", because it has already been started", "The last run: failed");
        Job quiet = shell.baton("run", "n", "--once-per", "1h", "--quiet", "--", "echo", "ran");
        assertThat(quiet.exits(0) + quiet.errors()).isEmpty();
        assertThat(baton.job("n").lastRun().orElseThrow().outcome()).isEqualTo(JobRun.Outcome.FAILED);
    }

    @Test
    void aDailyCommandRunsOnTheDayThatHas23Hours() {
        baton.job("n").runOnce(Instant.now().minus(Duration.ofHours(23)), () -> {});
        String[] line = {"run", "n", "--once-per", "1d", "--", "echo", "ran"};

        assertThat(shell.baton(line).exits(0)).isEqualTo("ran\n");
        assertThat(shell.baton(line).exits(0)).isEmpty();
    }

    @Test
    void withoutAStoreSaysThatTheLockIsLocal() {
        shell.environment.remove("BATON_STORE");
        shell.environment.put("XDG_STATE_HOME", shell.directory + "/a state?#%20");
        Job run = shell.baton("run", "n", "--", "true");

        run.exits(0);
        assertThat(run.errors()).hasLineCount(1).contains("this machine only");
        assertThat(shell.directory.resolve("a state?#%20/baton/locks.db")).isNotEmptyFile();
    }
}
