package dev.baton.torture.worker;

import dev.baton.Baton;
import dev.baton.DistributedLock;
import dev.baton.DistributedReadWriteLock;
import dev.baton.DistributedSemaphore;
import dev.baton.Hold;
import dev.baton.torture.history.Share;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** The names on which all workers contend, and one activity for each thread of a worker. */
public final class Workload {
    /** The lock under which the fenced resource is written. */
    public static final String LEDGER = "ledger";

    private static final String READ_WRITE = "read-write";
    private static final String LEFT = "multi-left";
    private static final String RIGHT = "multi-right";
    private static final String LEADER = "election";
    private static final String BATCH = "batch";
    private static final String FAIR = "fair";
    private static final String SEMAPHORE = "semaphore";
    private static final String JOB = "job";
    private static final int PERMITS = 3;

    private final List<String> names;
    private final boolean hasQueues;
    private final List<Activity> activities = new ArrayList<>();

    private Workload(Plan plan) {
        names = names(plan.ordered(), plan.sabotage());
        hasQueues = plan.ordered() && plan.sabotage() != Sabotage.PLAIN_LOCK;
    }

    /** Returns the names that are used on a store with or without one order of events. */
    public static List<String> names(boolean ordered, Sabotage sabotage) {
        if (sabotage == Sabotage.PLAIN_LOCK) {
            return List.of(LEDGER);
        }
        return ordered
                ? List.of(LEDGER, READ_WRITE, LEFT, RIGHT, BATCH, LEADER, FAIR, SEMAPHORE, JOB)
                : List.of(LEDGER, READ_WRITE, LEFT, RIGHT, BATCH, LEADER);
    }

    static Workload of(Plan plan, Supplier<Baton> connect, Resource resource) {
        Workload workload = new Workload(plan);
        if (plan.sabotage() == Sabotage.PLAIN_LOCK) {
            PlainLock lock = new PlainLock(plan, LEDGER);
            workload.add(1, new FencedIncrement(resource, thread -> lock.acquire(thread.randomWait())));
            return workload;
        }
        Baton baton = connect.get();
        workload.add(3, new FencedIncrement(resource, thread -> lockLedger(thread, baton.lock(LEDGER))));
        workload.add(2, thread -> readOrWrite(thread, baton.readWriteLock(READ_WRITE)));
        workload.add(2, thread -> lockOneOrBoth(thread, baton));
        workload.add(3, new BatchActivity(baton, BATCH));
        workload.add(1, new ElectionActivity(baton.election(LEADER)));
        if (plan.ordered()) {
            workload.add(2, thread -> reenter(thread, baton.fairLock(FAIR)));
            workload.add(2, thread -> takePermits(thread, baton.semaphore(SEMAPHORE, PERMITS)));
            workload.add(1, new JobActivity(baton.job(JOB)));
            workload.add(1, new LatchActivity(baton));
        }
        return workload;
    }

    List<String> queued() {
        return names.stream().filter(name -> hasQueues && !name.equals(JOB)).toList();
    }

    List<String> raced() {
        return names.stream().filter(name -> !queued().contains(name)).toList();
    }

    List<Activity> activities() {
        return activities;
    }

    private void add(int threads, Activity activity) {
        activities.addAll(Collections.nCopies(threads, activity));
    }

    /** Without the fence, a maximum hold time would lose writes by itself, and hide what a fault does. */
    private static Hold lockLedger(WorkerThread thread, DistributedLock lock) throws InterruptedException {
        boolean fenced = thread.state.plan().sabotage() != Sabotage.NO_FENCE;
        return fenced ? thread.acquire(lock) : lock.acquire(thread.randomWait());
    }

    private static void readOrWrite(WorkerThread thread, DistributedReadWriteLock lock) throws InterruptedException {
        switch (thread.random.nextInt(5)) {
            case 0 -> thread.use(thread.acquire(lock.writeLock()), Share.EXCLUSIVE);
            case 1 -> downgrade(thread, lock);
            default -> thread.use(thread.acquire(lock.readLock()), Share.READ);
        }
    }

    private static void downgrade(WorkerThread thread, DistributedReadWriteLock lock) throws InterruptedException {
        try (Hold write = lock.writeLock().acquire(thread.randomWait());
                Hold read = lock.readLock().acquire(Duration.ZERO)) {
            thread.use(write, Share.EXCLUSIVE);
            thread.use(read, Share.READ);
        }
    }

    private static void lockOneOrBoth(WorkerThread thread, Baton baton) throws InterruptedException {
        DistributedLock lock = switch (thread.random.nextInt(4)) {
            case 0 -> baton.lock(LEFT);
            case 1 -> baton.lock(RIGHT);
            case 2 -> baton.multiLock(LEFT, RIGHT);
            default -> baton.multiLock(RIGHT, LEFT);
        };
        thread.use(thread.acquire(lock), Share.EXCLUSIVE);
    }

    /** Takes the lock with the untimed call, which has to ride out every fault, and then again. */
    private static void reenter(WorkerThread thread, DistributedLock lock) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            thread.use(lock.acquire(Duration.ZERO), Share.EXCLUSIVE);
        } finally {
            lock.unlock();
        }
    }

    private static void takePermits(WorkerThread thread, DistributedSemaphore semaphore) throws InterruptedException {
        int permits = thread.oneIn(2) ? 1 : 1 + thread.random.nextInt(PERMITS);
        Hold hold = thread.oneIn(4)
                ? thread.await(semaphore.acquireAsync(permits, thread.randomWait()))
                : semaphore.acquire(permits, thread.randomWait());
        thread.use(hold, Share.permits(permits, PERMITS));
    }
}
