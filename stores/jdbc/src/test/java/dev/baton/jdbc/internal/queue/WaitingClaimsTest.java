package dev.baton.jdbc.internal.queue;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.jdbc.internal.sql.Key;
import dev.baton.spi.Claim;
import dev.baton.support.PollInterval;
import dev.baton.support.queue.QueuedClaim;
import org.junit.jupiter.api.Test;

class WaitingClaimsTest {
    private final PollInterval ownTurns = new PollInterval();
    private final WaitingClaims waiting = new WaitingClaims(ownTurns);

    @Test
    void aWaiterFarBackSleepsLongEvenIfItsOwnTurnsTakeNoTime() {
        for (int turn = 0; turn < 3; turn++) {
            ownTurns.granted("earlier");
            ownTurns.released("earlier");
        }

        long now = add(1, new Position(200, 0, true, 0)).readAt();

        assertThat(waiting.interval(now, false)).isGreaterThan(MILLISECONDS.toNanos(100));
        assertThat(waiting.mostOutdated(now)).isNull();
    }

    @Test
    void aWaiterListensOnlyWhenItsQueueHasStoodStillForLong() {
        long now = add(1, new Position(3, 0, true, 0)).readAt();

        assertThat(waiting.shouldListen(now + MILLISECONDS.toNanos(200))).isFalse();
        assertThat(waiting.shouldListen(now + MILLISECONDS.toNanos(400))).isTrue();
    }

    @Test
    void theNextClaimOfANameTakesThePlaceOfTheFirst() {
        add(1, new Position(1, 0, true, 0));
        add(2, new Position(2, 0, true, 0));

        waiting.remove("claim1");

        assertThat(waiting.mostOutdated(System.nanoTime()).claimId()).isEqualTo("claim2");
    }

    private WaitingClaims.Waiter add(long place, Position position) {
        QueuedClaim claim = new QueuedClaim(new Claim("name", "claim" + place, 1, 1, ""), 0, false, 0, 0);
        return waiting.put(new ClaimRow(Key.of("default", "name"), place, claim, false), () -> position);
    }
}
