package dev.baton.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class SpinWaitTest {

    @Test
    void callersOfADistantStoreSeldomSpin() {
        SpinWait spin = new SpinWait();
        int spins = 0;

        for (int call = 0; call < 10_000; call++) {
            AtomicBoolean awaited = new AtomicBoolean();
            spin.until(() -> {
                awaited.set(true);
                return false;
            });
            spins += awaited.get() ? 1 : 0;
        }

        assertThat(spins).isBetween(1, 20);
    }
}
