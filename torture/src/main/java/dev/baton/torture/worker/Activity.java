package dev.baton.torture.worker;

/** One use of a primitive, which a thread repeats for as long as the run lasts. */
@FunctionalInterface
interface Activity {
    void perform(WorkerThread thread) throws InterruptedException;
}
