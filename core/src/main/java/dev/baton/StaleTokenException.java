package dev.baton;

import dev.baton.support.Names;

/** A fence refused a holder because a successor has already passed it. Nothing was written. */
public final class StaleTokenException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception for a hold of {@code token} that met the greater token {@code seen}. */
    public StaleTokenException(String name, long token, long seen) {
        super(
                "The fence of " + Names.quote(name) + " refused token " + token + ": a later holder has passed it with "
                        + seen,
                null);
    }
}
