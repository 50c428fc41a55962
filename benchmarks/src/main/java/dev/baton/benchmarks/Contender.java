package dev.baton.benchmarks;

import dev.baton.benchmarks.locks.AnnotatedLocks;
import dev.baton.benchmarks.locks.BareRedisLocks;
import dev.baton.benchmarks.locks.BareZooKeeperLocks;
import dev.baton.benchmarks.locks.BatchedLocks;
import dev.baton.benchmarks.locks.BatonLocks;
import dev.baton.benchmarks.locks.CloseAsyncLocks;
import dev.baton.benchmarks.locks.CoroutineLocks;
import dev.baton.benchmarks.locks.CuratorLocks;
import dev.baton.benchmarks.locks.JdkLocks;
import dev.baton.benchmarks.locks.JetcdLocks;
import dev.baton.benchmarks.locks.Locks;
import dev.baton.benchmarks.locks.Mode;
import dev.baton.benchmarks.locks.ReactiveRedissonLocks;
import dev.baton.benchmarks.locks.ReactorBatonLocks;
import dev.baton.benchmarks.locks.RedissonLocks;
import dev.baton.benchmarks.locks.ShedLockLocks;
import dev.baton.benchmarks.locks.SpringIntegrationLocks;
import dev.baton.benchmarks.report.Score.Role;
import dev.baton.testservers.LastRelease;

/** A library, or one way to use it, that is measured. */
enum Contender {
    BATON("Baton", Role.BATON),
    WITH_LOCK("Baton, @WithLock", Role.BATON),
    BATCHER("Baton, Batcher", Role.BATON),
    CLOSE_ASYNC("Baton, closeAsync", Role.BATON),
    REACTOR("Baton, Reactor", Role.BATON),
    KOTLIN("Baton, coroutines", Role.BATON),
    SILENT_NODE("Baton, one node silent", Role.BATON),
    RELEASE("Baton " + LastRelease.VERSION, Role.BATON),
    REDISSON("Redisson", Role.PEER),
    REDISSON_REACTIVE("Redisson, reactive", Role.PEER),
    SPRING("Spring Integration", Role.PEER),
    CURATOR("Curator", Role.PEER),
    SHEDLOCK("ShedLock", Role.PEER),
    JETCD("jetcd", Role.PEER),
    JDK("The JDK's lock", Role.BASELINE),
    /** The fewest commands that make a lock on the store, with no queue, renewal or token. */
    BARE("Bare commands", Role.BASELINE);

    final String title;
    final Role role;

    Contender(String title, Role role) {
        this.title = title;
        this.role = role;
    }

    boolean runs(StoreKind store, Workload workload) {
        if (workload == Workload.HOT_30 || workload.hasSlowCommits()) {
            return this == BATON || this == RELEASE;
        }
        boolean redis = store == StoreKind.REDIS;
        boolean zooKeeper = store == StoreKind.ZOOKEEPER;
        return switch (this) {
            case BATON -> true;
            case WITH_LOCK -> redis && workload == Workload.SOLO;
            case BATCHER -> workload == Workload.HOT;
            case CLOSE_ASYNC -> workload == Workload.SOLO_FAR;
            case REACTOR, KOTLIN, REDISSON_REACTIVE ->
                redis && (workload == Workload.HOT || workload == Workload.SPREAD);
            case SILENT_NODE -> store == StoreKind.REDLOCK;
            case RELEASE -> (redis || zooKeeper || store.isSql()) && workload != Workload.PROCESSES;
            case REDISSON -> store.isRedis() && store != StoreKind.REDLOCK;
            case SPRING -> (redis || store.isSql()) && workload.needsOnlyAMutex();
            case CURATOR -> zooKeeper;
            case SHEDLOCK -> store == StoreKind.MONGODB;
            case JETCD -> store == StoreKind.ETCD;
            case JDK -> workload == Workload.HOT || (redis && !workload.needsOnlyAMutex());
            case BARE -> (redis || zooKeeper) && workload == Workload.SOLO;
        };
    }

    /** Connects one client, with connections and threads of its own. */
    Locks connect(String uri) {
        return switch (this) {
            case BATON, SILENT_NODE -> new BatonLocks(uri);
            case WITH_LOCK -> new AnnotatedLocks(uri);
            case BATCHER -> new BatchedLocks(uri);
            case CLOSE_ASYNC -> new CloseAsyncLocks(uri);
            case REACTOR -> new ReactorBatonLocks(uri);
            case KOTLIN -> new CoroutineLocks(uri);
            case REDISSON_REACTIVE -> new ReactiveRedissonLocks(uri);
            case RELEASE -> Released.CODE.connect(Locks.class, BatonLocks.class, uri);
            case REDISSON -> new RedissonLocks(uri);
            case SPRING -> SpringIntegrationLocks.connect(uri);
            case CURATOR -> new CuratorLocks(uri);
            case SHEDLOCK -> new ShedLockLocks(uri);
            case JETCD -> new JetcdLocks(uri);
            case JDK -> new JdkLocks();
            case BARE -> uri.startsWith("zookeeper:") ? new BareZooKeeperLocks(uri) : new BareRedisLocks(uri);
        };
    }

    @Override
    public String toString() {
        return Bench.label(this);
    }

    /** Loads the last release once, and only if it is measured. */
    private static final class Released {
        static final LastRelease CODE = new LastRelease(Locks.class, Locks.Body.class, Mode.class);
    }
}
