package dev.baton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.spi.AcquireHook;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What listeners, hooks and Flight Recorder get to see. */
@SuppressWarnings("LockNotBeforeTry")
class EventsTest {
    private final List<String> events = new ArrayList<>();

    @Test
    void aListenerHearsOfHoldsButNotOfReentryAndCannotBreakThem() {
        BatonListener listener = new BatonListener() {
            @Override
            public void acquired(String name, LockKind kind, Duration waited) {
                events.add("acquired " + kind);
                throw new IllegalStateException("A faulty listener");
            }

            @Override
            public void released(String name, LockKind kind, Duration held) {
                events.add("released " + kind);
            }
        };
        try (Baton baton =
                Baton.builder().store("mem:events").listener(listener).connect()) {
            baton.fairLock("x").lock();
            baton.lock("x").lock();
            baton.lock("x").unlock();
            baton.lock("x").unlock();
        }

        assertThat(events).containsExactly("acquired FAIR", "released FAIR");
    }

    @Test
    void aSkippedTickIsNoTimeout() {
        BatonListener listener = new BatonListener() {
            @Override
            public void timedOut(String name, LockKind kind, Duration waited) {
                events.add("timed out " + kind);
            }
        };
        try (Baton runner = Baton.connect("mem:ticks");
                Baton other =
                        Baton.builder().store("mem:ticks").listener(listener).connect()) {
            runner.job("x").runOnce(Instant.ofEpochSecond(1), () -> {
                assertThat(other.job("x").runOnce(Instant.ofEpochSecond(2), () -> {}))
                        .isFalse();
                assertThat(other.lock("x").tryLock()).isFalse();
            });
        }

        assertThat(events).containsExactly("timed out EXCLUSIVE");
    }

    @Test
    void aHookCanKeepAHoldBeyondItsUnlock() {
        List<Hold> kept = new ArrayList<>();
        AcquireHook hook = new AcquireHook() {
            @Override
            public void afterAcquire(Supplier<Hold> keep) {
                kept.add(keep.get());
            }
        };
        try (Baton baton = Baton.builder().store("mem:events").acquireHook(hook).connect()) {
            baton.lock("x").lock();
            baton.lock("x").unlock();
            assertThatThrownBy(baton.lock("x")::unlock).isInstanceOf(IllegalMonitorStateException.class);
            assertThat(baton.inspector().show("x").lock().holders()).hasSize(1);

            kept.get(0).close();

            assertThat(baton.inspector().show("x").lock().isFree()).isTrue();
        }
    }

    @Test
    void aHookHearsOnceWhenTheUserIsDoneWithAHoldOrKnowsThatItIsLost() throws Exception {
        AcquireHook hook = new AcquireHook() {
            @Override
            public Runnable onHold(Hold hold, boolean returned) {
                return () -> events.add("returned " + returned + ", valid " + hold.isValid());
            }
        };
        try (Baton baton = Baton.builder().store("mem:events").acquireHook(hook).connect()) {
            baton.lock("x").run(Duration.ZERO, outer -> baton.lock("x").run(Duration.ZERO, inner -> {}));
            baton.lock("x").withMaxHold(Duration.ofMillis(1)).lock();
            while (baton.lock("x").isHeldByCurrentThread()) {
                Thread.sleep(1);
            }
            assertThat(events).hasSize(2);
            assertThatThrownBy(baton.lock("x")::unlock).isInstanceOf(LockLostException.class);
        }

        assertThat(events).containsExactly("returned true, valid true", "returned false, valid false");
    }

    @Test
    void flightRecorderGetsWaitsAndHolds(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("locks.jfr");
        try (Baton baton = Baton.connect("mem:events");
                Recording recording = new Recording()) {
            recording.enable("dev.baton.Wait").withoutThreshold();
            recording.enable("dev.baton.Hold").withoutThreshold();
            recording.start();
            baton.lock("recorded").acquire(Duration.ZERO).close();
            recording.dump(file);
        }

        assertThat(RecordingFile.readAllEvents(file))
                .extracting(event -> event.getEventType().getName() + " " + event.getString("name") + " "
                        + event.getString("outcome"))
                .containsExactlyInAnyOrder("dev.baton.Wait recorded acquired", "dev.baton.Hold recorded released");
    }
}
