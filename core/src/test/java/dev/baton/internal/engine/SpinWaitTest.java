package dev.baton.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SpinWaitTest {

    /** An answer that never comes, and that notes whether anyone stayed awake for it. */
    private static final class Late extends CompletableFuture<Void> {
        boolean awaited;

        @Override
        public boolean isDone() {
            awaited = true;
            return false;
        }
    }

    @Test
    void callersOfADistantStoreSeldomSpin() {
        SpinWait spin = new SpinWait();
        int spins = 0;

        for (int call = 0; call < 10_000; call++) {
            Late answer = new Late();
            spin.briefly(answer);
            spins += answer.awaited ? 1 : 0;
        }

        assertThat(spins).isBetween(1, 20);
    }
}
