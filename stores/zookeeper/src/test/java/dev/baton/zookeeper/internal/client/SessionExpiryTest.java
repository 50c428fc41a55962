package dev.baton.zookeeper.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class SessionExpiryTest {
    private static final long TIMEOUT = 12_000;

    /**
     * Plays a follower with the longest tick that the timeout allows, which is cut off right after a write has committed.
     * The leader then has only what the last ping carried.
     */
    @Test
    void neverPromisesMoreThanTheLeaderGives() {
        long pingInterval = TIMEOUT / 4;
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            SessionExpiry expiry = new SessionExpiry(0, 0);
            long nextPing = random.nextLong(pingInterval);
            long leaderExtended = 0;
            boolean touched = false;
            for (long now = 0; now < 20 * TIMEOUT; ) {
                now += random.nextLong(random.nextInt(10) == 0 ? TIMEOUT : TIMEOUT / 20);
                for (; nextPing < now; nextPing += pingInterval) {
                    leaderExtended = touched ? nextPing : leaderExtended;
                    touched = false;
                }
                touched = true;
                expiry.answered(now, now, TIMEOUT);

                assertThat(expiry.lastsUntil(now, TIMEOUT))
                        .as("seed %d at %d", seed, now)
                        .isLessThanOrEqualTo(leaderExtended + TIMEOUT);
            }
        }
    }

    @Test
    void steadyRequestsProveHalfOfTheTimeout() {
        SessionExpiry expiry = new SessionExpiry(0, 0);
        for (long now = 0; now < 5 * TIMEOUT; now += TIMEOUT / 10) {
            expiry.answered(now, now + 1, TIMEOUT);

            assertThat(expiry.lastsUntil(now, TIMEOUT) - now).isGreaterThanOrEqualTo(TIMEOUT / 2);
        }
    }

    @Test
    void aHandshakeCountsAtOnce() {
        SessionExpiry expiry = new SessionExpiry(0, 0);

        expiry.reconnectsAfter(50_000);

        assertThat(expiry.lastsUntil(51_000, TIMEOUT)).isEqualTo(50_000 + TIMEOUT);
    }
}
