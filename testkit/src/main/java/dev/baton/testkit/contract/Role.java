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

/** Something that a process is doing when it is killed, and what a survivor must then be able to do. */
enum Role {
    HOLDER(Mutex.LOCK),
    FAIR_HOLDER(Mutex.FAIR_LOCK),
    WRITER(Mutex.WRITE_LOCK),
    HOLDER_OF_THE_ONLY_PERMIT(Mutex.ONE_PERMIT),

    READER(Mutex.WRITE_LOCK) {
        @Override
        void play(Baton victim, String name) throws InterruptedException {
            victim.readWriteLock(name).readLock().acquire(LONGEST_WAIT);
        }
    },

    MULTI_HOLDER(Mutex.LOCK) {
        @Override
        void play(Baton victim, String name) throws InterruptedException {
            victim.multiLock(name + "/0", name + "/1").acquire(LONGEST_WAIT);
        }

        @Override
        void succeed(Baton survivor, String name) throws InterruptedException {
            survivor.multiLock(name + "/1", name + "/0").acquire(LONGEST_WAIT).close();
        }
    },

    HOLDER_OF_ALL_PERMITS(Mutex.ONE_PERMIT) {
        @Override
        void play(Baton victim, String name) throws InterruptedException {
            victim.semaphore(name, 3).acquire(2, LONGEST_WAIT);
            victim.semaphore(name, 3).acquire(1, LONGEST_WAIT);
        }

        @Override
        void succeed(Baton survivor, String name) throws InterruptedException {
            survivor.semaphore(name, 3).acquire(3, LONGEST_WAIT).close();
        }
    },

    /** One holder with 50 readers behind it, each of which has a claim of its own where claims queue. */
    WAITERS(Mutex.LOCK) {
        @Override
        void play(Baton victim, String name) throws InterruptedException {
            super.play(victim, name);
            for (int i = 0; i < 50; i++) {
                victim.readWriteLock(name).readLock().acquireAsync(LONGEST_WAIT);
            }
        }
    },

    LEADER(Mutex.LOCK) {
        @Override
        void play(Baton victim, String name) {
            join(election(victim, name));
        }

        @Override
        void succeed(Baton survivor, String name) {
            assertThat(join(election(survivor, name)).isValid()).isTrue();
        }
    },

    /** The run is reported as abandoned and not repeated, and the next tick runs. */
    JOB_RUNNER(Mutex.LOCK) {
        @Override
        void play(Baton victim, String name) {
            startEndlessRun(body -> victim.job(name).runOnce(Instant.now(), body));
        }

        @Override
        void succeed(Baton survivor, String name) {
            eventually(() -> assertThat(lastRun(survivor, name).outcome()).isEqualTo(JobRun.Outcome.ABANDONED));
            Instant tick = lastRun(survivor, name).tick();
            assertThat(survivor.job(name).runOnce(tick, () -> {})).isFalse();
            assertThat(survivor.job(name).runOnce(tick.plusMillis(1), () -> {})).isTrue();
        }
    },

    JOB_RUNNER_WITH_A_STANDBY(Mutex.LOCK) {
        @Override
        void play(Baton victim, String name) {
            startEndlessRun(body -> victim.job(name).rerunIfRunnerDies().runOnce(Instant.now(), body));
        }

        @Override
        void succeed(Baton survivor, String name) {
            Instant tick = lastRun(survivor, name).tick();
            assertThat(survivor.job(name).rerunIfRunnerDies().runOnce(tick, () -> {}))
                    .isTrue();
        }
    },

    /** Its count-down outlives it, and its wait holds nobody up. The lock tells the survivor when it is dead. */
    LATCH_WAITER(Mutex.LOCK) {
        @Override
        void play(Baton victim, String name) throws InterruptedException {
            super.play(victim, name);
            victim.latch(name, 2).countDown();
            Task.start(name, () -> victim.latch(name, 2).await(LONGEST_WAIT));
        }

        @Override
        void succeed(Baton survivor, String name) throws InterruptedException {
            super.succeed(survivor, name);
            assertThat(survivor.latch(name, 2).count()).isOne();
            survivor.latch(name, 2).countDown();
            assertThat(survivor.latch(name, 2).await(LONGEST_WAIT)).isTrue();
        }
    };

    private final Mutex mutex;

    Role(Mutex mutex) {
        this.mutex = mutex;
    }

    /** Takes up the role in the process that will be killed, and returns once it has. */
    void play(Baton victim, String name) throws InterruptedException {
        mutex.acquire(victim, name);
    }

    /** Does what cannot end while the victim lives. */
    void succeed(Baton survivor, String name) throws InterruptedException {
        long victimsToken =
                survivor.inspector().show(name).lock().holders().get(0).token().orElseThrow();
        try (Hold hold = mutex.acquire(survivor, name)) {
            assertThat(hold.token()).isGreaterThan(victimsToken);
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
