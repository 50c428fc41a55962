package dev.baton.torture.history;

import java.util.List;

/** One line of the history. Every time is in nanoseconds since the run began, on one clock that all processes share. */
public sealed interface Event {
    long at();

    /**
     * A worker is ready, and will keep asking for these names.
     *
     * @param queued those for which it waits in order, so it must get each of them
     * @param raced those for which there is no queue, so only some worker must get each of them
     * @param skewSeconds how far ahead its wall clock is
     */
    record Connected(long at, String worker, List<String> queued, List<String> raced, long skewSeconds)
            implements Event {}

    /** A hold was valid at this time, and promised to stay so {@code until}. A multi-lock gives one for each name. */
    record Granted(long at, String worker, String hold, String name, Share share, long token, long until)
            implements Event {}

    /** A hold promised to stay valid for longer. */
    record Renewed(long at, String hold, long until) implements Event {}

    /** A hold is about to be closed. It was last valid at {@code until}, whatever it had promised. */
    record Ended(long at, String hold, long until, boolean lost) implements Event {}

    /** A worker is keeping its hold of a name until the next fault has passed. */
    record KeepingHold(long at, String worker, String name) implements Event {}

    /** The resource acknowledged that its counter was set to one more than this worker had read. */
    record Wrote(long at, String worker, long token, long value) implements Event {}

    /** The resource's fence turned a writer away. */
    record Refused(long at, String worker, long token) implements Event {}

    /** A job's body began. */
    record Ticked(long at, String worker, long tick) implements Event {}

    /** A worker is about to count a latch down. */
    record CountingDown(long at, String worker, String latch) implements Event {}

    /** A worker saw a latch of this count open. */
    record Opened(long at, String worker, String latch, int count) implements Event {}

    /** A call did something that no fault excuses. */
    record Misbehaved(long at, String worker, String what) implements Event {}

    /** A worker has finished all its calls, and is still connected. */
    record Idle(long at, String worker) implements Event {}

    /** A fault is about to be injected. */
    record Injected(long at, String fault, String target) implements Event {}

    /** Every fault has ended and the servers are healthy. These workers are alive. */
    record Healed(long at, List<String> workers) implements Event {}

    /** The end of the run, with the resource's counter and whatever should have been gone by now. */
    record Finished(long at, long counter, List<String> leftovers) implements Event {}
}
