package dev.baton;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.internal.runtime.Scheduler;
import dev.baton.internal.runtime.SystemScheduler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another part of the application fills the heap for a while. Afterwards Baton must work as before. */
class HeapPressureTest {
    private static final int RECOVERED = 42;

    @Test
    void locksRenewalsAndTimeoutsWorkAgainAfterTheHeapWasFull(@TempDir Path folder) throws Exception {
        assertRecovers(Application.class, folder);
    }

    @Test
    void noTimerTaskIsLostWhileTheHeapIsFull(@TempDir Path folder) throws Exception {
        assertRecovers(Timers.class, folder);
    }

    private static void assertRecovers(Class<?> program, Path folder) throws Exception {
        Path output = folder.resolve("output");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx48m",
                        "-XX:+UseG1GC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        program.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean ended = child.waitFor(120, TimeUnit.SECONDS);

            assertThat(ended && child.exitValue() == RECOVERED)
                    .as(Files.readString(output))
                    .isTrue();
        } finally {
            child.destroyForcibly();
        }
    }

    static final class Timers {
        private static final int TASKS = 50_000;

        public static void main(String[] args) throws InterruptedException {
            Scheduler scheduler = new SystemScheduler(null);
            CountDownLatch toRun = new CountDownLatch(TASKS);
            Runnable task = toRun::countDown;
            // A task that is still referenced frees no memory when it has run.
            List<Future<?>> kept = new ArrayList<>();
            for (int i = 0; i < TASKS; i++) {
                kept.add(scheduler.schedule(100_000L * i, task));
            }

            long end = System.nanoTime() + ofSeconds(5).toNanos();
            while (System.nanoTime() < end) {
                Application.fillHeap(System.nanoTime());
            }

            boolean allRan = toRun.await(10, TimeUnit.SECONDS);
            System.out.println(toRun.getCount() + " of " + kept.size() + " tasks were lost");
            Runtime.getRuntime().halt(allRan ? RECOVERED : 1);
        }
    }

    static final class Application {
        private static final Duration LEASE = ofSeconds(2);
        private static final Duration LONG = ofSeconds(20);
        private static volatile Object[] ballast;
        private static volatile boolean working = true;

        public static void main(String[] args) throws Exception {
            Baton baton = Baton.builder().store("mem:").lease(LEASE).connect();
            Baton other = Baton.connect("mem:");
            baton.lock("held throughout").acquireAsync(LONG).get();
            CountDownLatch warm = new CountDownLatch(2);
            List<Thread> threads = Stream.of(baton, baton)
                    .map(client -> new Thread(() -> work(client, warm)))
                    .toList();
            threads.forEach(Thread::start);
            warm.await();
            try {
                fillHeap(System.nanoTime() + ofSeconds(3).toNanos());
                working = false;

                other.lock("busy").acquire(LONG).close();
                Hold hold = baton.lock("busy").acquireAsync(LONG).get(20, TimeUnit.SECONDS);
                Thread.sleep(LEASE.plusMillis(500).toMillis());
                boolean timesOut = baton.lock("busy")
                        .acquireAsync(ofMillis(10))
                        .handle((second, error) -> error instanceof LockTimeoutException)
                        .get(20, TimeUnit.SECONDS);
                System.out.println("renewed: " + hold.isValid() + ", times out: " + timesOut);
                Runtime.getRuntime().halt(hold.isValid() && timesOut ? RECOVERED : 1);
            } catch (Exception e) {
                e.printStackTrace(System.out);
                Runtime.getRuntime().halt(1);
            }
        }

        /** The thread stays alive, as a pooled one does, so a hold that it has leaked would be renewed for ever. */
        private static void work(Baton baton, CountDownLatch warm) {
            DistributedLock lock = baton.lock("busy");
            for (int round = 0; true; round++) {
                try {
                    if (working) {
                        lock.acquire(LONG).close();
                    }
                    if (round == 100) {
                        warm.countDown();
                    }
                } catch (Throwable outOfMemoryOrLost) {
                    // An application fails that one request, and goes on.
                }
                LockSupport.parkNanos(working ? 100_000 : Long.MAX_VALUE);
            }
        }

        private static void fillHeap(long until) {
            int size = 100_000;
            while (System.nanoTime() < until || size > 1) {
                try {
                    Object[] more = new Object[size];
                    more[0] = ballast;
                    ballast = more;
                } catch (OutOfMemoryError full) {
                    size = Math.max(1, size / 16);
                }
            }
            ballast = null;
        }
    }
}
