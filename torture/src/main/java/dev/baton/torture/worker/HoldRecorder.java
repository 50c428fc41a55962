package dev.baton.torture.worker;

import dev.baton.Hold;
import dev.baton.torture.history.Event.Ended;
import dev.baton.torture.history.Event.Granted;
import dev.baton.torture.history.Event.Renewed;
import dev.baton.torture.history.Share;
import java.util.Set;

/**
 * Records what one hold says about its own validity. Close it before the hold.
 *
 * <p>The clock is always read before the hold is asked. So however long the process is stopped between any two steps, the
 * record never claims more than the hold did.
 */
final class HoldRecorder implements AutoCloseable {
    /** A promise that grows by less than this has only been read again, and not renewed. */
    private static final long JITTER_NANOS = 20_000_000;

    private final WorkerState state;
    private final Hold hold;
    private final String id;
    private final boolean recorded;
    private long lastSeenValid;
    private long promised;
    private boolean lost;
    private boolean closed;

    HoldRecorder(WorkerState state, Hold hold, Share share) {
        state.host.awaitMemory();
        this.state = state;
        this.hold = hold;
        id = state.nextHoldId();
        lastSeenValid = state.now();
        promised = lastSeenValid + hold.validFor().toNanos();
        // Nothing is known of when a hold that is lost already was valid.
        recorded = promised > lastSeenValid;
        lost = !recorded;
        if (recorded) {
            hold.tokens()
                    .forEach((name, token) ->
                            state.append(new Granted(lastSeenValid, state.worker(), id, name, share, token, promised)));
        }
    }

    Set<String> names() {
        return hold.tokens().keySet();
    }

    /** Asks the hold again, and returns whether it is valid. */
    synchronized boolean check() {
        state.host.awaitMemory();
        if (closed) {
            return false;
        }
        long now = state.now();
        long left = hold.validFor().toNanos();
        if (lost) {
            if (left > 0) {
                state.reportMisbehaviour("hold " + id + " was valid again after it had been lost");
            }
        } else if (left > 0) {
            lastSeenValid = now;
            if (now + left > promised + JITTER_NANOS) {
                promised = now + left;
                state.append(new Renewed(now, id, promised));
            }
        } else {
            lost = true;
            // A holder that learns of the loss early stops relying on the promise. Any other relies on it to its end.
            end(state.now() < promised ? lastSeenValid : Math.max(promised, lastSeenValid));
        }
        return !lost;
    }

    @Override
    public synchronized void close() {
        if (check()) {
            end(lastSeenValid);
        }
        closed = true;
    }

    private void end(long until) {
        if (recorded) {
            state.record(at -> new Ended(at, id, until, lost));
        }
    }
}
