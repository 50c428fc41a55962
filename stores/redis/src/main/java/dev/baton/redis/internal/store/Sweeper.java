package dev.baton.redis.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.connection.Reply;
import dev.baton.redis.internal.script.BatchSender;
import dev.baton.redis.internal.script.Operation;
import dev.baton.redis.internal.topology.KeyLayout;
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

    private final BatchSender sender;
    private final long period;
    private final List<Bucket> buckets;

    Sweeper(RedisRuntime runtime, BatchSender sender, KeyLayout layout) {
        this.sender = sender;
        this.period = Math.min(runtime.context.lease().toNanos() / 2, LONGEST_PERIOD);
        this.buckets = IntStream.range(0, layout.size()).mapToObj(Bucket::new).toList();
    }

    /** Sweeps all buckets now, and returns what is left of the pause of each. */
    List<CompletableFuture<Duration>> sweepAll() {
        return buckets.stream().map(Bucket::sweep).toList();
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

        Bucket(int index) {
            this.index = index;
        }

        CompletableFuture<Duration> sweep() {
            sweeping = true;
            dueAt = System.nanoTime() + period;
            return sender.submit(index, "sweep.page", "", "", cursor)
                    .thenApply(Operation.Result::array)
                    .whenComplete(this::swept)
                    .thenApply(reply -> reply.duration(2));
        }

        private void swept(Reply reply, @Nullable Throwable error) {
            sweeping = false;
            if (error != null) {
                dueAt = System.nanoTime() + RETRY_DELAY;
                return;
            }
            cursor = reply.text(0);
            if (reply.number(1) > 0) {
                sweep(); // If one page had expired records, the next probably has some too.
            }
        }
    }
}
