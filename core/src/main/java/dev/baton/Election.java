package dev.baton;

import java.util.Optional;
import java.util.function.Consumer;

/** Chooses one leader among the processes that take part, in order of arrival. */
public interface Election {

    /**
     * Takes part in the election until the candidacy is closed. A leader that loses the lead becomes a candidate again.
     *
     * <p>The callbacks run one after the other on Baton's threads, and should return promptly. When a leader gives up the
     * lead on purpose, no successor starts before its {@code onDeposed} has returned.
     *
     * @param onElected gets the hold of the term, which carries its token and tells whether the term still lasts
     * @param onDeposed runs once after each term, whatever ended it
     */
    Candidacy stand(Consumer<Hold> onElected, Runnable onDeposed);

    /** Asks the store who leads. */
    Optional<Owner> leader();
}
