package dev.baton.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PeriodicTaskTest {
    private final Queue<Runnable> scheduled = new ArrayDeque<>();
    private final PeriodicTask.Timer timer = (delay, task) -> scheduled.add(task);
    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void repeatsOnlyWhileThereIsWork() {
        PeriodicTask task = new PeriodicTask(timer, () -> runs.get() < 3, () -> 1, runs::incrementAndGet);

        task.start();
        task.start();
        while (!scheduled.isEmpty()) {
            scheduled.remove().run();
        }

        assertThat(runs).hasValue(3);
    }

    @Test
    void survivesAnErrorInTheTaskAndAFullHeapWhileScheduling() {
        AtomicInteger refusals = new AtomicInteger();
        PeriodicTask.Timer shortOfMemory = (delay, task) -> {
            if (refusals.getAndDecrement() > 0) {
                throw new OutOfMemoryError("on purpose");
            }
            scheduled.add(task);
        };
        PeriodicTask task = PeriodicTask.every(Duration.ofSeconds(1), shortOfMemory, () -> {
            runs.incrementAndGet();
            refusals.set(2);
            throw new OutOfMemoryError("on purpose");
        });

        scheduled.remove().run();
        scheduled.remove().run();
        task.close();
        scheduled.remove().run();

        assertThat(runs).hasValue(2);
        assertThat(scheduled).isEmpty();
    }
}
