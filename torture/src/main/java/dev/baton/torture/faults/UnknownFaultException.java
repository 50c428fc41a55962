package dev.baton.torture.faults;

/** A fault was asked for that the store does not have. The message lists those that it has. */
public final class UnknownFaultException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    UnknownFaultException(String message) {
        super(message);
    }
}
