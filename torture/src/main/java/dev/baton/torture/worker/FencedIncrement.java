package dev.baton.torture.worker;

import dev.baton.Hold;
import dev.baton.StaleTokenException;
import dev.baton.torture.history.Event.Refused;
import dev.baton.torture.history.Event.Wrote;
import dev.baton.torture.history.Share;
import java.io.IOException;

/** Adds one to the resource's counter under a lock. It never asks whether its hold is still valid: only the fence protects the write. */
record FencedIncrement(Resource resource, Locking locking) implements Activity {

    /** A way to take the lock. */
    interface Locking {
        Hold acquire(WorkerThread thread) throws InterruptedException;
    }

    @Override
    public void perform(WorkerThread thread) throws InterruptedException {
        WorkerState state = thread.state;
        try (Hold hold = locking.acquire(thread);
                HoldRecorder recorder = new HoldRecorder(state, hold, Share.EXCLUSIVE)) {
            try {
                long value = resource.read(hold) + 1;
                thread.work(recorder);
                resource.write(hold, value);
                state.record(at -> new Wrote(at, state.worker(), hold.token(), value));
            } catch (StaleTokenException e) {
                state.record(at -> new Refused(at, state.worker(), hold.token()));
            } catch (IOException e) {
                // Without an acknowledgement the write may or may not have happened, and the checker allows both.
            }
        }
    }
}
