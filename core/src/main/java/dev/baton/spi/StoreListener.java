package dev.baton.spi;

/**
 * Receives a store's notifications about the claims of its client. Any of them may be late, repeated or missing. The
 * methods do not block, so an I/O thread may call them. They may call back into the store, so hold no lock.
 */
public interface StoreListener {

    /**
     * A waiting claim has been granted, by the incarnation of the store that {@link Answer.Waiting#term} names.
     *
     * @param waiting as in {@link Answer.Granted#waiting}. A store may repeat the notification when it learns this
     *     number, or when the number rises
     */
    void granted(String claimId, long grant, String term, int waiting);

    /** Something may have changed for this claim, so it should be renewed now. */
    void wake(String claimId);

    /** Notifications may have been missed, so all waiting claims should be renewed now. */
    void wakeAll();
}
