package dev.baton.torture.worker;

import dev.baton.Hold;
import dev.baton.Job;
import dev.baton.torture.history.Event.Ticked;
import dev.baton.torture.history.Share;
import java.time.Instant;

/** Fires a job on every worker, punctually, late or again, as schedulers do. */
record JobActivity(Job job) implements Activity {
    private static final long PERIOD_MILLIS = 250;

    @Override
    public void perform(WorkerThread thread) throws InterruptedException {
        Plan plan = thread.state.plan();
        long now = thread.state.trueTime().toEpochMilli();
        long tick = now / PERIOD_MILLIS + 1;
        Thread.sleep(tick * PERIOD_MILLIS - now + (thread.oneIn(2) ? 0 : thread.random.nextLong(PERIOD_MILLIS)));
        fire(thread, tick);
        if (thread.oneIn(2)) {
            // An old tick is what a store that has forgotten its last run would let through.
            fire(thread, tick - thread.random.nextLong(4 * plan.leaseMillis() / PERIOD_MILLIS));
        }
    }

    private void fire(WorkerThread thread, long tick) {
        WorkerState state = thread.state;
        job.runOnce(Instant.ofEpochMilli(tick * PERIOD_MILLIS), (Hold hold) -> {
            state.record(at -> new Ticked(at, state.worker(), tick));
            try (HoldRecorder recorder = new HoldRecorder(state, hold, Share.EXCLUSIVE)) {
                thread.work(recorder);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }
}
