package dev.baton.benchmarks;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;

/** The checks that Baton stays correct, and its cost in proportion, at sizes that are too large for a test. */
enum Scale {
    HOLDS(new ManyHolds(), StoreKind.REDIS, StoreKind.ZOOKEEPER, StoreKind.POSTGRESQL),
    NAMES(new ManyNames(), StoreKind.REDIS),
    WAITERS(new ManyWaiters(), StoreKind.REDIS),
    ORDERED(new OrderedLocking(), StoreKind.REDIS);

    @SuppressWarnings("ImmutableEnumChecker") // Checks keep no state.
    final Check check;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<StoreKind> usualStores;

    interface Check {
        List<Finding> run(RunningStore store) throws Exception;
    }

    /** What was seen, in a sentence, and whether that is within bounds. */
    record Finding(boolean passed, String text) {
        @SuppressWarnings("AnnotateFormatMethod")
        static Finding of(boolean passed, String format, Object... values) {
            return new Finding(passed, String.format(Locale.ROOT, format, values));
        }
    }

    Scale(Check check, StoreKind... usualStores) {
        this.check = check;
        this.usualStores = List.of(usualStores);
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
