package dev.baton.spring.internal.transaction;

/** Where a new hold stands in relation to its caller's transaction. */
public enum Placement {
    /** The hold has nothing to do with the caller's transaction, or the thread had it before. */
    INDEPENDENT,
    /** No transaction is open, but a JPA or MyBatis session may be. */
    OUTSIDE,
    /** The hold joins the open transaction, if Baton can show that the transaction reads current rows. */
    JOINED,
    /** The hold joins the open transaction, and the application answers for what that reads. */
    JOINED_UNCHECKED,
    /** The caller is a callback of a transaction that has ended, but still has the thread. */
    AFTER_COMPLETION
}
