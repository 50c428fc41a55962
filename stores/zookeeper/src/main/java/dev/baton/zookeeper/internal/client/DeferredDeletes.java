package dev.baton.zookeeper.internal.client;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.KeeperException.Code;

/**
 * Znodes to delete soon, unless they have children. Most are the directories of queues that other clients may still use.
 * The delay saves a busy name a failed write at each release. The server also deletes empty directories, but only 10,000
 * a minute.
 */
public final class DeferredDeletes {
    private static final long DELAY = TimeUnit.MILLISECONDS.toNanos(100);

    private final Znodes znodes;
    private final Map<String, Long> dueAt = new HashMap<>();

    public DeferredDeletes(Znodes znodes) {
        this.znodes = znodes;
    }

    public void add(String path) {
        dueAt.put(path, System.nanoTime() + DELAY);
    }

    /** Keeps a znode, and tells whether it was about to be deleted. */
    public boolean cancel(String path) {
        return dueAt.remove(path) != null;
    }

    /** Deletes the znodes that are due, or all of them. A deletion that fails is tried again later. */
    public CompletableFuture<?> deleteDue(boolean all) {
        long now = System.nanoTime();
        List<String> due = dueAt.keySet().stream()
                .filter(path -> all || now - dueAt.getOrDefault(path, now) >= 0)
                .toList();
        due.forEach(dueAt::remove);
        return Futures.each(
                due,
                path -> znodes.delete(path).whenComplete((gone, failure) -> {
                    if (failure != null && !Failures.is(failure, Code.NOAUTH)) {
                        add(path);
                    }
                }));
    }
}
