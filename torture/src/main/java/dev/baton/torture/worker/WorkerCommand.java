package dev.baton.torture.worker;

/** The first word of a line on a worker's standard input. */
public enum WorkerCommand {
    /** Keep the next hold of the name that follows until {@link #RESUME}, so that a fault finds it held. */
    KEEP_HOLD,
    /** Interrupt the working threads again and again until {@link #RESUME}. */
    INTERRUPT,
    /** Block in Baton's listener until {@link #RESUME}. */
    BLOCK_LISTENER,
    /** Block every write to the log until {@link #RESUME}. */
    BLOCK_LOG,
    /** Keep the heap full for the number of milliseconds that follows. */
    FILL_HEAP,
    RESUME,
    /** Finish the calls in progress and make no more, but stay connected. */
    FINISH
}
