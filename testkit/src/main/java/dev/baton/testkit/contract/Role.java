package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.JobRun;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** What a process is doing when it is killed, and how another process then takes over. */
enum Role {
    HOLDER(Mutex.LOCK),
    FAIR_HOLDER(Mutex.FAIR_LOCK),
    WRITER(Mutex.WRITE_LOCK),
    HOLDER_OF_THE_ONLY_PERMIT(Mutex.ONE_PERMIT),

    READER(Mutex.WRITE_LOCK) {
        @Override
        void start(Baton killed, String name) throws InterruptedException {
            killed.readWriteLock(name).readLock().acquire(LONGEST_WAIT);
        }
    },

    MULTI_HOLDER(Mutex.LOCK) {
        @Override
        void start(Baton killed, String name) throws InterruptedException {
            killed.multiLock(name + "/0", name + "/1").acquire(LONGEST_WAIT);
        }

        @Override
        void takeOver(Baton survivor, String name) throws InterruptedException {
            survivor.multiLock(name + "/1", name + "/0").acquire(LONGEST_WAIT).close();
        }
    },

    HOLDER_OF_ALL_PERMITS(Mutex.ONE_PERMIT) {
        @Override
        void start(Baton killed, String name) throws InterruptedException {
            killed.semaphore(name, 3).acquire(2, LONGEST_WAIT);
            killed.semaphore(name, 3).acquire(1, LONGEST_WAIT);
        }

        @Override
        void takeOver(Baton survivor, String name) throws InterruptedException {
            survivor.semaphore(name, 3).acquire(3, LONGEST_WAIT).close();
        }
    },

    /** One holder with 50 readers behind it, which wait in the store if it has queues. */
    WAITERS(Mutex.LOCK) {
        @Override
        void start(Baton killed, String name) throws InterruptedException {
            super.start(killed, name);
            for (int i = 0; i < 50; i++) {
                killed.readWriteLock(name).readLock().acquireAsync(LONGEST_WAIT);
            }
        }
    },

    LEADER(Mutex.LOCK) {
        @Override
        void start(Baton killed, String name) {
            join(election(killed, name));
        }

        @Override
        void takeOver(Baton survivor, String name) {
            assertThat(join(election(survivor, name)).isValid()).isTrue();
        }
    },

    /** The run is reported as abandoned and not repeated, and the next tick runs. */
    JOB_RUNNER(Mutex.LOCK) {
        @Override
        void start(Baton killed, String name) {
            startEndlessRun(body -> killed.job(name).runOnce(Instant.now(), body));
        }

        @Override
        void takeOver(Baton survivor, String name) {
            eventually(() -> assertThat(lastRun(survivor, name).outcome()).isEqualTo(JobRun.Outcome.ABANDONED));
            Instant tick = lastRun(survivor, name).tick();
            assertThat(survivor.job(name).runOnce(tick, () -> {})).isFalse();
            assertThat(survivor.job(name).runOnce(tick.plusMillis(1), () -> {})).isTrue();
        }
    },

    JOB_RUNNER_WITH_A_STANDBY(Mutex.LOCK) {
        @Override
        void start(Baton killed, String name) {
            startEndlessRun(body -> killed.job(name).rerunIfRunnerDies().runOnce(Instant.now(), body));
        }

        @Override
        void takeOver(Baton survivor, String name) {
            Instant tick = lastRun(survivor, name).tick();
            assertThat(survivor.job(name).rerunIfRunnerDies().runOnce(tick, () -> {}))
                    .isTrue();
        }
    },

    /** The count-down of a killed process stays, and its wait blocks nobody. A lock shows the survivor when it has died. */
    LATCH_WAITER(Mutex.LOCK) {
        @Override
        void start(Baton killed, String name) throws InterruptedException {
            super.start(killed, name);
            killed.latch(name, 2).countDown();
            Task.start(name, () -> killed.latch(name, 2).await(LONGEST_WAIT));
        }

        @Override
        void takeOver(Baton survivor, String name) throws InterruptedException {
            super.takeOver(survivor, name);
            assertThat(survivor.latch(name, 2).count()).isOne();
            survivor.latch(name, 2).countDown();
            assertThat(survivor.latch(name, 2).await(LONGEST_WAIT)).isTrue();
        }
    };

    private final Mutex mutex;

    Role(Mutex mutex) {
        this.mutex = mutex;
    }

    /** Starts the role in the process that will be killed, and returns when it holds what the role needs. */
    void start(Baton killed, String name) throws InterruptedException {
        mutex.acquire(killed, name);
    }

    /** Takes over in the surviving process. This must not return before the other process is killed. */
    void takeOver(Baton survivor, String name) throws InterruptedException {
        long killedToken =
                survivor.inspector().show(name).lock().holders().get(0).token().orElseThrow();
        try (Hold hold = mutex.acquire(survivor, name)) {
            assertThat(hold.token()).isGreaterThan(killedToken);
        }
    }

    private static Future<Hold> election(Baton candidate, String name) {
        CompletableFuture<Hold> elected = new CompletableFuture<>();
        candidate.election(name).stand(elected::complete, () -> {});
        return elected;
    }

    private static void startEndlessRun(Consumer<Runnable> job) {
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        Runnable body = () -> {
            started.complete(true);
            new CompletableFuture<>().join();
        };
        new Thread(() -> job.accept(body)).start();
        join(started);
    }

    private static JobRun lastRun(Baton client, String name) {
        return client.job(name).lastRun().orElseThrow();
    }
}
