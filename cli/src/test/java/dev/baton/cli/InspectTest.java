package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.cli.Shell.Job;
import dev.baton.testkit.Poll;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class InspectTest {
    private final String store = Fixtures.newSqlite();

    @AutoClose
    private final Shell shell = Shell.on(store);

    @AutoClose
    private final Baton baton = Fixtures.client(store)
            .application("shop\033[2J")
            .shutdownGrace(Duration.ZERO)
            .connect();

    @Test
    void lsListsLocksLatchesAndJobsWithThePrefix() throws Exception {
        Hold hold = baton.lock("a:lock").acquire(Duration.ZERO);
        baton.lock("b:lock").acquire(Duration.ZERO);
        baton.latch("a:latch", 3).countDown();
        baton.job("a:job").runOncePer(Duration.ofHours(1), () -> {});

        assertThat(shell.baton("ls", "a:").exits(0))
                .containsPattern("a:lock +exclusive")
                .containsPattern("a:latch +2 of 3")
                .containsPattern("a:job +succeeded")
                .doesNotContain("b:lock", "\033");

        JsonObject listing = shell.baton("ls", "a:", "--json").json();
        assertThat(only(only(listing, "locks"), "holders").get("token"))
                .isEqualTo(new JsonPrimitive(Long.toString(hold.token())));
        assertThat(only(listing, "latches").get("remaining").getAsInt()).isEqualTo(2);
        assertThat(only(listing, "jobs").getAsJsonObject("lastRun").get("outcome"))
                .isEqualTo(new JsonPrimitive("succeeded"));
    }

    @Test
    void lsExplainsThatAPrefixIsNotAPattern() {
        Job ls = shell.baton("ls", "stock:*");
        assertThat(ls.exits(0) + ls.errors()).contains("leave out the *");
    }

    @Test
    void escapesControlCharacters() throws Exception {
        String name = "x\033]0;\n\u009b\u202e";
        baton.lock(name).acquire(Duration.ZERO);
        baton.lock("plain").acquire(Duration.ZERO);

        String json = shell.baton("ls", "x", "--json").exits(0);
        String text = shell.baton("ls").exits(0) + shell.baton("show", "plain").exits(0);

        assertThat(json + text).matches("[ -~\n]*");
        assertThat(text).contains("x\\u001b]0;\\u000a\\u009b\\u202e", "Holder: shop\\u001b[2J");
        assertThat(only(JsonParser.parseString(json).getAsJsonObject(), "locks").get("name"))
                .isEqualTo(new JsonPrimitive(name));
    }

    @Test
    void aNameIsFreeInAnotherNamespace() throws Exception {
        baton.lock("n").acquire(Duration.ZERO);

        assertThat(shell.baton("show", "n", "--namespace", "Other").exits(0)).isEqualTo("\"n\" is free\n");
    }

    @Test
    void topPutsTheLongestWaitFirst() throws Exception {
        baton.lock("a").acquire(Duration.ZERO);
        for (String name : new String[] {"c", "b"}) {
            baton.semaphore(name, 1).acquire(1, Duration.ZERO);
            shell.baton("run", name, "--permits", "1", "--", "true");
            Fixtures.awaitWaiters(store, name, 1);
        }

        assertThat(shell.baton("top").exits(0)).containsSubsequence("waiting: 2", "\nc ", "\nb ", "\na ");
    }

    @Test
    void topCountsAWaitInsideTheHoldersProcess() throws Exception {
        baton.lock("pile-up").acquire(Duration.ZERO);
        baton.lock("pile-up").acquireAsync(Duration.ofHours(1));

        Poll.until(
                "a renewal to tell of the wait",
                () -> Optional.of(shell.baton("top").exits(0))
                        .filter(screen -> screen.matches("(?s).*\npile-up +exclusive +\\S+ +1 +(?!0\\.0s)\\d.*")));
    }

    @Test
    void revokeAsksFirstAndLeavesALaterHolderAlone() throws Exception {
        Hold first = baton.lock("n").acquire(Duration.ZERO);
        Job unanswered = shell.baton("revoke", "n");
        unanswered.process().closeInput();
        unanswered.exits(1);
        assertThat(unanswered.errors()).contains("--yes");

        Job late = shell.baton("revoke", "n").printedOnStderr("[y/N]");
        first.close();
        baton.lock("n").acquire(Duration.ZERO);
        late.process().send("y");
        late.exits(1);
        assertThat(isRevoked()).isFalse();

        Job confirmed = shell.baton("revoke", "n");
        confirmed.process().send(" Yes\r");
        confirmed.exits(0);
        assertThat(baton.inspector().show("n").lock().holders()).allMatch(holder -> holder.revoked());
    }

    @Test
    void resetAsksFirstAndDeletesAJobALatchAndACooldown() {
        baton.job("n").runOncePer(Duration.ofDays(1), () -> {});
        baton.latch("n", 3).countDown();
        baton.cooldown("n", Duration.ofHours(1)).tryStart();

        Job refused = shell.baton("reset", "n");
        refused.process().send("n");
        refused.exits(1);
        assertThat(shell.baton("show", "n").exits(0)).contains("Last run: succeeded", "Latch: 2 of 3", "Cooldown: 59m");

        assertThat(shell.baton("reset", "n", "--yes").exits(0)).hasLineCount(3);
        assertThat(shell.baton("delete", "n").exits(0)).contains("nothing to delete");
        assertThat(baton.job("n").runOncePer(Duration.ofDays(1), () -> {})).isTrue();
    }

    private boolean isRevoked() {
        return baton.inspector().show("n").lock().holders().get(0).revoked();
    }

    private static JsonObject only(JsonObject parent, String array) {
        assertThat(parent.getAsJsonArray(array)).hasSize(1);
        return parent.getAsJsonArray(array).get(0).getAsJsonObject();
    }
}
