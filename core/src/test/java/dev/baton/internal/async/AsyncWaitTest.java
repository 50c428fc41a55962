package dev.baton.internal.async;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.StoreUnavailableException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class AsyncWaitTest {

    @Test
    @Timeout(30)
    void aBlockedCallerGivesUpOnALoopThatNeverEnds() {
        AsyncWait wait = new AsyncWait(null, null);
        CompletableFuture<String> step = wait.step(CompletableFuture::new);

        assertThatThrownBy(() -> wait.await(new CompletableFuture<>(), 1000, 1000))
                .isInstanceOf(StoreUnavailableException.class);
        assertThat(step).isCancelled();
    }
}
