package dev.baton.torture.worker;

import dev.baton.Baton;
import dev.baton.DistributedLatch;
import dev.baton.torture.history.Event.CountingDown;
import dev.baton.torture.history.Event.Opened;
import java.time.Duration;

/** Counts a new latch down each second, with the other workers. One of them is late, so a count-down that counted twice shows. */
record LatchActivity(Baton baton) implements Activity {
    private static final long PERIOD_MILLIS = 1000;

    @Override
    public void perform(WorkerThread thread) throws InterruptedException {
        WorkerState state = thread.state;
        int count = state.plan().slots();
        long now = Duration.ofNanos(state.now()).toMillis();
        long number = now / PERIOD_MILLIS + 1;
        boolean late = number % count == state.plan().slot();
        Thread.sleep(number * PERIOD_MILLIS - now + (late ? PERIOD_MILLIS / 2 : 0));

        String name = "latch-" + number;
        DistributedLatch latch = baton.latch(name, count);
        state.record(at -> new CountingDown(at, state.worker(), name));
        latch.countDown();
        if (latch.await(Duration.ofMillis(late ? 0 : PERIOD_MILLIS * 3 / 4))) {
            state.record(at -> new Opened(at, state.worker(), name, count));
        }
    }
}
