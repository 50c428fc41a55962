package dev.baton.spring.internal.transaction;

/** Whether the locks that this thread takes now were asked to join its transaction. */
public final class Joining {
    private static final ThreadLocal<Boolean> ASKED = ThreadLocal.withInitial(() -> false);

    private Joining() {}

    /** Returns the previous value, for the caller to restore. */
    public static boolean set(boolean asked) {
        boolean before = ASKED.get();
        ASKED.set(asked);
        return before;
    }

    public static boolean isAsked() {
        return ASKED.get();
    }
}
