package dev.baton.compare;

import static dev.baton.compare.Approach.Kind.LOCK;
import static dev.baton.compare.Approach.Kind.MISTAKE;
import static dev.baton.compare.Approach.Kind.NO_LOCK_SERVICE;
import static dev.baton.compare.Approach.Kind.ONE_PROCESS;
import static dev.baton.compare.Approach.Needs.NOTHING;
import static dev.baton.compare.Approach.Needs.REDIS;
import static dev.baton.compare.Approach.Needs.ZOOKEEPER;

import java.util.Locale;

/** The strategies that can be compared. Each prints as the name that the shop knows it by. */
public enum Approach {
    SQL_ATOMIC(NO_LOCK_SERVICE, NOTHING, "A conditional UPDATE"),
    SQL_PESSIMISTIC(NO_LOCK_SERVICE, NOTHING, "SELECT FOR UPDATE, in a fixed row order"),
    SQL_OPTIMISTIC(NO_LOCK_SERVICE, NOTHING, "A version column, with bounded retries"),
    SQL_LOCK_ROW(NO_LOCK_SERVICE, NOTHING, "FOR UPDATE on one row per product code"),
    SQL_BATCHED(NO_LOCK_SERVICE, NOTHING, "Concurrent orders share one transaction"),
    REDIS_WATCH(NO_LOCK_SERVICE, REDIS, "Stock in Redis; WATCH, MULTI and EXEC"),
    REDIS_LUA(NO_LOCK_SERVICE, REDIS, "Stock in Redis; one script per order"),
    BATON(LOCK, NOTHING, "@WithLock beside @Transactional, on default settings"),
    BATON_BATCHED(LOCK, NOTHING, "Concurrent orders share one hold and one transaction"),
    REDIS_SETNX(LOCK, REDIS, "SET NX PX, and compare-and-delete"),
    REDISSON(LOCK, REDIS, "RLock, renewed by its watchdog"),
    CURATOR(LOCK, ZOOKEEPER, "InterProcessMutex on ZooKeeper"),
    SYNCHRONIZED(ONE_PROCESS, NOTHING, "A monitor in each JVM"),
    REENTRANT_LOCK(ONE_PROCESS, NOTHING, "A ReentrantLock in each JVM"),
    NO_LOCK(MISTAKE, NOTHING, "Read, check and write in a transaction"),
    LOCK_IN_TRANSACTION(MISTAKE, NOTHING, "The lock is released before the commit"),
    LOCK_PER_BEAN(MISTAKE, NOTHING, "Each request gets a lock of its own"),
    UNCONDITIONAL_DECREMENT(MISTAKE, NOTHING, "Checked in Java, but not in the UPDATE"),
    EXPIRING_LEASE(MISTAKE, REDIS, "Slow work outlasts a lease that nothing renews");

    /** What a strategy promises. */
    public enum Kind {
        NO_LOCK_SERVICE("Correct, with no lock service"),
        LOCK("Correct, with a lock"),
        ONE_PROCESS("Correct in one process only"),
        MISTAKE("Known mistakes");

        private final String heading;

        Kind(String heading) {
            this.heading = heading;
        }

        public String heading() {
            return heading;
        }

        public boolean isCorrectOn(int instances) {
            return this == ONE_PROCESS ? instances == 1 : this != MISTAKE;
        }
    }

    /** The server that a strategy needs beside the database. */
    public enum Needs {
        NOTHING,
        REDIS,
        ZOOKEEPER;

        public String option() {
            return "--" + name().toLowerCase(Locale.ROOT);
        }
    }

    private final Kind kind;
    private final Needs needs;
    private final String summary;

    Approach(Kind kind, Needs needs, String summary) {
        this.kind = kind;
        this.needs = needs;
        this.summary = summary;
    }

    public Kind kind() {
        return kind;
    }

    public Needs needs() {
        return needs;
    }

    public String summary() {
        return summary;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
