package dev.baton.benchmarks;

import dev.baton.benchmarks.locks.Mode;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** How many clients and threads compete for how many names. docs/benchmarks.md describes each workload. */
enum Workload {
    /** Comes first because it makes the most calls, after which the JIT compiler is done with every contender. */
    SPREAD(1, 32, 100_000),
    CROWD(8, 16, 100_000),
    SOLO(1, 1, 1_000),
    /** Solo, with a delay on the way to the lock store. */
    SOLO_FAR(1, 1, 1_000),
    HOT(3, 16, 1),
    /** Hot, with a delay on the way to the lock store but not to the data. */
    FAR(3, 16, 1),
    RELAY(4, 1, 1),
    RELAY_2(2, 1, 1),
    /** Relay, with up to 2 ms of other work between holds. */
    THINK(4, 1, 1),
    FAIR(3, 16, 1),
    /** Nine reads to each write. */
    READ_WRITE(3, 16, 1),
    SEMAPHORE(3, 16, 1),
    /** Hot, with each client in a JVM of its own. */
    PROCESSES(3, 16, 1),
    HOT_30(30, 4, 1),
    /** A few names get most of the calls. The fastest peer's rate here is the capacity for the next two. */
    SKEWED(4, 16, 1_000),
    /** Skewed, but the calls arrive at random moments, at half of the capacity. */
    ARRIVALS_50(4, 16, 1_000),
    ARRIVALS_90(4, 16, 1_000),
    /** One client of the crowd, on a database whose commits take 10 ms. */
    SLOW_COMMITS_1(1, 16, 100_000),
    SLOW_COMMITS_8(8, 16, 100_000);

    static final Duration FAR_DELAY = Duration.ofNanos(450_000);
    static final long MAX_THINK_NANOS = 2_000_000;

    final int clients;
    final int threads;
    final int names;

    Workload(int clients, int threads, int names) {
        this.clients = clients;
        this.threads = threads;
        this.names = names;
    }

    Mode nextMode(RandomGenerator random) {
        return switch (this) {
            case FAIR -> Mode.FAIR;
            case READ_WRITE -> random.nextInt(10) == 0 ? Mode.WRITE : Mode.READ;
            case SEMAPHORE -> Mode.PERMIT;
            default -> Mode.EXCLUSIVE;
        };
    }

    /** Returns the index of a name. Where names are skewed, the chance of the n-th is close to proportional to 1/n. */
    int nextName(RandomGenerator random) {
        return isSkewed() ? (int) Math.pow(names + 1, random.nextDouble()) - 1 : random.nextInt(names);
    }

    /** Returns the rate of arrivals as a part of the capacity, or 0 if each thread calls again as soon as it can. */
    double load() {
        return switch (this) {
            case ARRIVALS_50 -> 0.5;
            case ARRIVALS_90 -> 0.9;
            default -> 0;
        };
    }

    boolean isSkewed() {
        return this == SKEWED || load() > 0;
    }

    boolean isFar() {
        return this == FAR || this == SOLO_FAR;
    }

    boolean hasSlowCommits() {
        return this == SLOW_COMMITS_1 || this == SLOW_COMMITS_8;
    }

    boolean needsOnlyAMutex() {
        return this != FAIR && this != READ_WRITE && this != SEMAPHORE;
    }

    @Override
    public String toString() {
        return Bench.label(this);
    }
}
