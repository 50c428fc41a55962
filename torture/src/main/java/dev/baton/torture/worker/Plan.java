package dev.baton.torture.worker;

/**
 * All that a worker is told at its start, as JSON.
 *
 * @param slot which of the {@code slots} this worker fills; its successor after a kill has the same slot
 * @param originNanos {@link System#nanoTime} when the run began
 * @param originMillis the true time of day then, since the worker's own wall clock is wrong
 * @param ordered whether the store has the primitives that need one order of events
 */
public record Plan(
        String worker,
        int slot,
        int slots,
        long seed,
        String store,
        String resource,
        long leaseMillis,
        boolean ordered,
        Sabotage sabotage,
        String journal,
        long originNanos,
        long originMillis) {

    /** Returns this plan for one worker, which reaches the store through a proxy of its own. */
    public Plan assign(String name, int number, String storeUri) {
        return new Plan(
                name,
                number,
                slots,
                seed,
                storeUri,
                resource,
                leaseMillis,
                ordered,
                sabotage,
                journal,
                originNanos,
                originMillis);
    }
}
