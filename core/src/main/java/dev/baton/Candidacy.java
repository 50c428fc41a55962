package dev.baton;

import java.util.Optional;

/** One process's part in an {@link Election}. */
public interface Candidacy extends AutoCloseable {

    /** Returns the hold of the current term, if this candidate leads. It does no I/O. */
    Optional<Hold> term();

    /** Tells, without I/O, whether this candidate leads. */
    default boolean isLeader() {
        return term().isPresent();
    }

    /** Gives up the lead, if this candidate has it, and joins the queue again behind the other candidates. */
    void resign();

    /**
     * Gives up the lead and leaves the election. Unless it is called from a callback, it waits for the term to end, for at
     * most the {@linkplain BatonBuilder#shutdownGrace grace time}.
     */
    @Override
    void close();
}
