package dev.baton.benchmarks.scale;

import dev.baton.benchmarks.Bench;
import dev.baton.benchmarks.RunningStore;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;

/** The checks that Baton stays correct, and its cost in proportion, at sizes that are too large for a test. */
public enum Scale {
    READERS(new GrowthCheck("read holds", 500, Loads::readers)),
    PERMITS(new GrowthCheck("calls for 50 permits", 4_000, Loads::permits)),
    WAITERS(new GrowthCheck("waiters", 10_000, Loads::waiters)),
    FAIR_WAITERS(new GrowthCheck("fair waiters", 1_000, Loads::fairWaiters)),
    CLIENTS(new GrowthCheck("clients", 20, Loads::clients)),
    MULTI_LOCK(new GrowthCheck("names in one lock", 1_000, Loads::multiLock)),
    HOLDS(new ManyHolds()),
    NAMES(new ManyNames()),
    ORDERED(new OrderedLocking());

    @SuppressWarnings("ImmutableEnumChecker") // Checks keep no state.
    final Check check;

    interface Check {
        /** Runs the check with its usual sizes multiplied by the factor. */
        List<Finding> run(RunningStore store, double factor) throws Exception;
    }

    /** What was seen, in a sentence, and whether that is within bounds. */
    record Finding(boolean passed, String text) {
        @SuppressWarnings("AnnotateFormatMethod")
        static Finding of(boolean passed, String format, Object... values) {
            return new Finding(passed, String.format(Locale.ROOT, format, values));
        }
    }

    Scale(Check check) {
        this.check = check;
    }

    /** Returns the bytes of heap that are still in use after a full collection. */
    static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    @Override
    public String toString() {
        return Bench.label(this);
    }
}
