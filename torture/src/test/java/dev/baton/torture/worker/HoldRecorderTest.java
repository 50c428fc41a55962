package dev.baton.torture.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Hold;
import dev.baton.testkit.Poll;
import dev.baton.torture.history.Event.Misbehaved;
import dev.baton.torture.history.Journal;
import dev.baton.torture.history.Share;
import dev.baton.torture.history.Span;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HoldRecorderTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @AutoClose
    private final Journal journal;

    private final WorkerState state;
    private Duration validFor = HOUR;

    HoldRecorderTest(@TempDir Path directory) throws IOException {
        journal = new Journal(directory.resolve("history"), System.nanoTime());
        state = new WorkerState(new Plan("A1", 0, 1, 0, "", "", 1000, true, Sabotage.NONE, "", 0, 0), journal);
    }

    @Test
    void aReleasedHoldCountsUntilJustBeforeItsRelease() {
        HoldRecorder recorder = recorder();
        long before = journal.now();
        recorder.close();
        assertThat(span().until()).isBetween(before, journal.now());
        assertThat(span().lost()).isFalse();
    }

    @Test
    void aHoldThatIsNeverHeardOfAgainCountsUntilItsLatestPromise() {
        HoldRecorder recorder = recorder();
        validFor = HOUR.multipliedBy(2);
        long before = journal.now();
        recorder.check();
        assertThat(span().until() - validFor.toNanos()).isBetween(before, journal.now());
    }

    @Test
    void aHolderThatWasNotLookingCountsUntilItsPromiseRanOut() {
        Duration promise = Duration.ofMillis(5);
        validFor = promise;
        HoldRecorder recorder = recorder();
        Poll.within(HOUR, () -> journal.now() > span().until());
        validFor = Duration.ZERO;
        recorder.close();
        assertThat(span().until()).isEqualTo(span().from() + promise.toNanos());
    }

    @Test
    void aHolderThatIsToldEarlyIsOffItsPromiseForGood() {
        HoldRecorder recorder = recorder();
        validFor = Duration.ZERO;
        recorder.check();
        validFor = HOUR;
        recorder.close();
        assertThat(span().until()).isEqualTo(span().from());
        assertThat(journal.history().all(Misbehaved.class)).hasSize(1);
    }

    private Span span() {
        return journal.history().spansByName().get("name").get(0);
    }

    private HoldRecorder recorder() {
        Hold scripted = new Hold() {
            @Override
            public Map<String, Long> tokens() {
                return Map.of("name", 1L);
            }

            @Override
            public boolean isExclusive() {
                return true;
            }

            @Override
            public Duration validFor() {
                return validFor;
            }

            @Override
            public void onLost(Runnable callback) {}

            @Override
            public void close() {}
        };
        return new HoldRecorder(state, scripted, Share.EXCLUSIVE);
    }
}
