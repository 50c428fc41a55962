package dev.baton.examples;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockLostException;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The examples of the page on testing. */
class TestingRecipesTest {
    @AutoClose
    private final Baton baton = Baton.connect("mem:" + UUID.randomUUID());

    @Test
    void aBusyLock() {
        try (Hold someoneElse = baton.lock("stock:1001").acquireAsync(ZERO).join()) {
            assertThat(baton.lock("stock:1001").tryLock()).isFalse();
        }
    }

    @Test
    void aLostHold() throws InterruptedException {
        Hold hold = baton.lock("stock:1001").acquire(ZERO);

        baton.inspector().revoke("stock:1001");

        assertThat(hold.isValid()).isFalse();
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
    }
}
