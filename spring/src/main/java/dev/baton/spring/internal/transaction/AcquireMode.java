package dev.baton.spring.internal.transaction;

/** What this thread has said about the locks that it takes now. The acquire hook has no other way to learn that. */
public enum AcquireMode {
    DEFAULT,
    /** They join an open transaction without a check. */
    JOINING,
    GUARDING_NO_ROWS,
    /** The advice of an annotation is taking them, and applies the rules itself. */
    ANNOTATION;

    private static final ThreadLocal<AcquireMode> CURRENT = ThreadLocal.withInitial(() -> DEFAULT);

    public static AcquireMode current() {
        return CURRENT.get();
    }

    /** Returns the previous mode, for the caller to restore. */
    public AcquireMode set() {
        AcquireMode before = CURRENT.get();
        CURRENT.set(this);
        return before;
    }
}
