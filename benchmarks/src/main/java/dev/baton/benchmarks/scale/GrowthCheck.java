package dev.baton.benchmarks.scale;

import dev.baton.Baton;
import dev.baton.BatonListener;
import dev.baton.Hold;
import dev.baton.LimitExceededException;
import dev.baton.LockKind;
import dev.baton.LossReason;
import dev.baton.benchmarks.RunningStore;
import dev.baton.benchmarks.scale.Scale.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * Runs one load at a small size and at ten times that size. The large run may take at most 15 times as long, and neither
 * may lose a hold. Meanwhile another client holds an unrelated lock, which it must keep too.
 *
 * @param unit what the size counts
 */
record GrowthCheck(String unit, int smallSize, Load load) implements Scale.Check {
    static final Duration WAIT = Duration.ofMinutes(10);
    private static final int MAX_RATIO = 15;

    /** Work of a given size. */
    interface Load {
        /** Returns the nanoseconds that the work took, without the time to connect. */
        long run(Supplier<Baton> connect, String name, int size) throws Exception;
    }

    @Override
    public List<Finding> run(RunningStore store, double factor) throws Exception {
        int small = (int) Math.ceil(smallSize * factor);
        LostHolds lost = new LostHolds();
        try (Baton other = store.builder().listener(lost).connect();
                Hold unrelated = other.lock("unrelated").acquire(WAIT)) {
            seconds(store, lost, "warm-up", small);
            double smallTime = seconds(store, lost, "small", small);
            double largeTime = seconds(store, lost, "large", 10 * small);
            return List.of(Finding.of(
                    largeTime <= MAX_RATIO * smallTime && lost.count.sum() == 0 && unrelated.isValid(),
                    "%,d %s took %.2f s, and %,d took %.2f s (%.1fx); %,d holds were lost",
                    small,
                    unit,
                    smallTime,
                    10 * small,
                    largeTime,
                    largeTime / smallTime,
                    lost.count.sum()));
        } catch (LimitExceededException refused) {
            return List.of(Finding.of(
                    lost.count.sum() == 0, "%,d %s: %s", 10 * small, unit, String.valueOf(refused.getMessage())));
        }
    }

    private double seconds(RunningStore store, LostHolds lost, String name, int size) throws Exception {
        List<Baton> clients = new ArrayList<>();
        try {
            Supplier<Baton> connect = () -> {
                clients.add(store.builder().listener(lost).connect());
                return clients.get(clients.size() - 1);
            };
            return load.run(connect, name, size) / 1e9;
        } catch (CompletionException e) {
            throw e.getCause() instanceof LimitExceededException refused ? refused : e;
        } finally {
            clients.parallelStream().forEach(Baton::close);
        }
    }

    private static final class LostHolds implements BatonListener {
        final LongAdder count = new LongAdder();

        @Override
        public void lost(String name, LockKind kind, Duration held, LossReason reason) {
            count.increment();
        }
    }
}
