package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StoreSetupException;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.StoreStatus;
import dev.baton.testkit.servers.Route;
import dev.baton.testservers.redis.RedisServer;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GuardTest extends RedisTestBase {
    private final RedisServer server = own(RedisServer.start());

    enum DataLoss {
        FLUSH,
        EMPTY_RESTART,
        RESTART_FROM_AN_OLDER_SNAPSHOT
    }

    @ParameterizedTest
    @EnumSource
    @Execution(CONCURRENT)
    void aForgottenHolderIsOutlastedHoweverLongItsLease(DataLoss loss) {
        Route route = own(server.route());
        Baton holder = own(builder(Uris.with(route.uri(), SHORT_GUARD))
                .lease(Duration.ofHours(1))
                .connect());
        Baton successor = connect(server.uri(), SHORT_GUARD);
        server.call("SAVE");
        Hold old = hold(holder, NAME);

        route.stall();
        switch (loss) {
            case FLUSH -> server.call("FLUSHALL");
            case EMPTY_RESTART -> server.restartEmpty();
            case RESTART_FROM_AN_OLDER_SNAPSHOT -> server.restart();
        }

        join(succeed(old, successor, NAME));
    }

    @Test
    @Execution(CONCURRENT)
    void aPrimaryThatWasAReplicaMeanwhilePausesButRenewsWhatSurvived() {
        BareClient client = own(new BareClient(Uris.with(server.uri(), SHORT_GUARD)));
        Claim survivor = client.exclusive(NAME);
        Answer granted = client.claim(survivor);
        Route nowhere = own(server.route());
        nowhere.refuse();

        // The connection stays open, and the data, marker included, stays as it was.
        server.call("REPLICAOF", "127.0.0.1", String.valueOf(nowhere.to(server).port()));
        server.call("REPLICAOF", "NO", "ONE");

        assertThat(client.claim(client.exclusive("other"))).isInstanceOf(Answer.Paused.class);
        assertThat(client.renew(survivor)).isEqualTo(granted);
    }

    @Test
    @Execution(CONCURRENT)
    void aReleaseHandsNothingOverDuringThePause() {
        BareClient client = own(new BareClient(Uris.with(server.uri(), SHORT_GUARD)));
        Claim first = client.exclusive(NAME);
        Claim second = client.exclusive(NAME);
        client.claim(first);
        client.claim(second);

        server.call("HDEL", "baton:{default}", "marker");
        client.release(first);

        assertThat(client.renew(second)).isInstanceOf(Answer.Paused.class);
        eventually(() -> assertThat(client.renew(second)).isInstanceOf(Answer.Granted.class));
    }

    @Test
    @Execution(CONCURRENT)
    void theStatusAndTheAnswersTellOfThePauseAndNameTheSwitch() {
        BareClient client = own(new BareClient(Uris.with(server.uri() + "/2", SHORT_GUARD)));
        assertThat(join(client.store.status()))
                .isEqualTo(new StoreStatus("Redis at " + server.address() + ", database 2", Duration.ZERO));

        server.call("FLUSHALL");

        assertThat(join(client.store.status()).pausedFor()).isBetween(Duration.ofMillis(1), Duration.ofMillis(5_500));
        assertThat(client.attempt(NAME)).isInstanceOfSatisfying(Answer.Paused.class, paused -> {
            assertThat(paused.remaining()).isBetween(Duration.ofMillis(1), Duration.ofMillis(5_500));
            assertThat(paused.reason()).contains(NO_GUARD);
        });
    }

    @Test
    @Execution(CONCURRENT)
    void anIdleClientStartsThePauseAfterARestart() {
        connect(server.uri(), "guard=500ms");

        server.restartEmpty();

        eventually(() ->
                assertThat(server.call("HEXISTS", "baton:{default}", "marker")).isEqualTo("1"));
    }

    @Test
    @Execution(CONCURRENT)
    void cellsRememberOnlyTheCurrentTerm() {
        BareClient client = own(new BareClient(Uris.with(server.uri(), "guard=500ms")));
        Cells cells = client.store.cells().orElseThrow();
        Instant written = join(cells.compareAndSet("tick", null, "1", null)).now();
        assertThat(join(cells.read("tick")).remembersSince()).isBefore(written).isAfter(Instant.EPOCH);

        server.call("FLUSHALL");

        assertThat(join(cells.read("tick")).remembersSince()).isAfter(written);
    }

    @Test
    @Execution(CONCURRENT)
    void aClientWithAnotherGuardTimeIsRefusedUntilTheMarkerIsDeleted() {
        Baton first = connect(server.uri(), "guard=500ms");

        assertThatThrownBy(() -> connect(server.uri(), "guard=1s"))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("guard=500ms");
        assertThatThrownBy(() -> connect(server.uri(), NO_GUARD)).isInstanceOf(StoreSetupException.class);

        first.close();
        server.call("HDEL", "baton:{default}", "marker");
        assertThat(hold(connect(server.uri(), "guard=1s"), NAME).token()).isPositive();
    }
}
