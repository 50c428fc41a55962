package dev.baton.benchmarks;

import dev.baton.benchmarks.locks.Locks;
import dev.baton.benchmarks.locks.Mode;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** What one client does under a lock. The work is also the check: it fails visibly if the lock lets too many in. */
final class CriticalSection {
    static final String COUNTER = "counter";
    private static final String PERMITS_IN_USE = "permits";

    private final Workload workload;
    private final StatefulRedisConnection<String, String> connection;
    private final RedisCommands<String, String> data;
    private final AtomicIntegerArray holders;

    /** Takes the client's connection to the data, and the number of holders of each name, which all clients share. */
    CriticalSection(Workload workload, StatefulRedisConnection<String, String> connection, AtomicIntegerArray holders) {
        this.workload = workload;
        this.connection = connection;
        this.holders = holders;
        data = connection.sync();
    }

    /** Does the work of this many calls at once, and returns how much it added to the counter. */
    int perform(Mode mode, int name, int calls) {
        if (workload.names > 1) {
            checkAlone(name);
            return 0;
        }
        if (mode == Mode.PERMIT) {
            long inUse = data.incr(PERMITS_IN_USE);
            data.decr(PERMITS_IN_USE);
            check(inUse <= Locks.PERMITS, "The semaphore let too many in");
            return 0;
        }
        String value = data.get(COUNTER);
        if (mode == Mode.READ) {
            check(value.equals(data.get(COUNTER)), "The counter changed under a read lock");
            return 0;
        }
        data.set(COUNTER, plus(value, calls));
        return calls;
    }

    /** Does the work of one exclusive call without blocking. */
    CompletionStage<Integer> performAsync(int name) {
        if (workload.names > 1) {
            checkAlone(name);
            return CompletableFuture.completedFuture(0);
        }
        return connection
                .async()
                .get(COUNTER)
                .thenCompose(value -> connection.async().set(COUNTER, plus(value, 1)))
                .thenApply(reply -> 1);
    }

    private void checkAlone(int name) {
        check(holders.getAndIncrement(name) == 0, "Two threads held one lock");
        if (workload.isSkewed()) {
            // A popular name is contended only if it is held for a while.
            data.get(COUNTER);
            data.get(COUNTER);
        }
        holders.decrementAndGet(name);
    }

    private static String plus(String value, int amount) {
        return Long.toString(Long.parseLong(value) + amount);
    }

    static void check(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }
}
