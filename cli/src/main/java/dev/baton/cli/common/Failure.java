package dev.baton.cli.common;

import dev.baton.CapacityMismatchException;
import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import dev.baton.StoreException;
import dev.baton.support.Names;
import org.jspecify.annotations.Nullable;

/** Ends a subcommand with an exit status, and with one line on stderr if it has a message. */
public final class Failure extends RuntimeException {
    // From 69 on, these are the statuses of sysexits.h.
    public static final int FAILED = 1;
    public static final int USAGE = 2;
    public static final int UNAVAILABLE = 69;
    public static final int UNEXPECTED = 70;
    public static final int LOST = 74;
    public static final int BUSY = 75;

    private static final long serialVersionUID = 1L;

    private final int status;

    public Failure(int status, @Nullable String message) {
        super(message);
        this.status = status;
    }

    /** Returns what the user should get for this exception. */
    public static Failure of(Throwable problem) {
        if (problem instanceof Failure failure) {
            return failure;
        }
        if (problem instanceof LockTimeoutException busy) {
            return new Failure(
                    BUSY,
                    busy.getMessage()
                            + busy.holder()
                                    .map(holder -> ". Its holder is " + Names.escape(Formats.process(holder)))
                                    .orElse(""));
        }
        int status = statusOf(problem);
        return new Failure(status, status == UNEXPECTED ? problem.toString() : problem.getMessage());
    }

    private static int statusOf(Throwable problem) {

        if (problem instanceof LockLostException) {
            return LOST;
        }
        if (problem instanceof StoreException) {
            return UNAVAILABLE;
        }
        boolean refused = problem instanceof IllegalArgumentException
                || problem instanceof UnsupportedOperationException
                || problem instanceof CapacityMismatchException;
        return refused ? USAGE : UNEXPECTED;
    }

    /** Prints the message, if there is one, and returns the status. */
    public int report() {
        if (getMessage() != null) {
            Messages.print(getMessage());
        }
        return status;
    }

    public int status() {
        return status;
    }
}
