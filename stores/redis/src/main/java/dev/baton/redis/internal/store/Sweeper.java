package dev.baton.redis.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.StoreSetupException;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.connection.Reply;
import dev.baton.redis.internal.script.BatchSender;
import dev.baton.redis.internal.script.Operation;
import dev.baton.redis.internal.topology.Topology;
import dev.baton.support.Names;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sweeps every bucket now and then. A sweep clears one page of what dead clients left, and reveals a silent connection.
 * It also records a new term, so that the pause starts with the server, and not when a lock is next wanted.
 */
final class Sweeper {
    private static final long LONGEST_PERIOD = SECONDS.toNanos(5);
    private static final long RETRY_DELAY = MILLISECONDS.toNanos(250);
    /** If a page had this many expired records, the next page is swept at once. */
    private static final int MANY_EXPIRED = 25;

    private final BatchSender sender;
    private final Topology topology;
    private final long period;
    private final List<Bucket> buckets;

    Sweeper(RedisRuntime runtime, BatchSender sender, Topology topology) {
        this.sender = sender;
        this.topology = topology;
        // At least one sweep falls in each pause, and passes on the floor of the grant numbers.
        this.period =
                Math.min(LONGEST_PERIOD, Math.min(runtime.context.lease().toNanos(), runtime.guard.protection(0)) / 2);
        this.buckets = IntStream.range(0, topology.layout().size())
                .mapToObj(Bucket::new)
                .toList();
    }

    /** Sweeps all buckets for a client that is starting, and returns what is left of the pause of each. */
    List<CompletableFuture<Duration>> prepare() {
        return buckets.stream()
                .map(bucket -> bucket.sweep().thenApply(Sweeper::pauseOf))
                .toList();
    }

    private static Duration pauseOf(Reply swept) {
        if (!swept.text(4).isEmpty()) {
            throw new StoreSetupException("Other clients use this namespace through " + Names.escape(swept.text(4))
                    + ", and this client could hold a lock together with them. Give all clients the same URI. "
                    + "To change it, stop them all and wait for 15 seconds");
        }
        return swept.duration(2);
    }

    void sweepSoon() {
        buckets.forEach(bucket -> bucket.dueAt = System.nanoTime());
    }

    void sweepDue(long now) {
        buckets.stream()
                .filter(bucket -> !bucket.sweeping && now - bucket.dueAt >= 0)
                .forEach(Bucket::sweep);
    }

    private final class Bucket {
        final int index;
        String cursor = "0";
        long dueAt = System.nanoTime() + period;
        boolean sweeping;
        /** No grant number had exceeded this one. Since then, they have risen by at most one for each microsecond. */
        long highestGrant;

        long highestGrantAt = System.nanoTime();

        Bucket(int index) {
            this.index = index;
        }

        CompletableFuture<Reply> sweep() {
            sweeping = true;
            dueAt = System.nanoTime() + period;
            String floor = Long.toString(highestGrant + NANOSECONDS.toMicros(System.nanoTime() - highestGrantAt));
            return sender.submit(index, "sweep.page", "", "", cursor, floor, topology.note())
                    .thenApply(Operation.Result::array)
                    .whenComplete(this::swept);
        }

        private void swept(Reply reply, @Nullable Throwable error) {
            sweeping = false;
            if (error != null) {
                dueAt = System.nanoTime() + RETRY_DELAY;
                return;
            }
            cursor = reply.text(0);
            if (reply.number(3) > highestGrant) {
                highestGrant = reply.number(3);
                highestGrantAt = System.nanoTime();
            }
            if (reply.number(1) >= MANY_EXPIRED) {
                sweep();
            } else if (reply.number(1) > 0) {
                dueAt = System.nanoTime();
            }
        }
    }
}
