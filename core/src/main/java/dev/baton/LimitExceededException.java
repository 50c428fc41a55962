package dev.baton;

/** The call was refused at once because it would pass one of Baton's limits. The store is working. */
public final class LimitExceededException extends BatonException {
    private static final long serialVersionUID = 1L;

    private final String limit;

    /** Creates the exception. The message should give the value of the limit, and say what to do. */
    public LimitExceededException(String limit, String message) {
        super("The limit on " + limit + " is reached. " + message, null);
        this.limit = limit;
    }

    /** Returns the name of the limit as the docs list it, such as {@code claims per name}. */
    public String limit() {
        return limit;
    }
}
