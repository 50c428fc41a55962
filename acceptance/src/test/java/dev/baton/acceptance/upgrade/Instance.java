package dev.baton.acceptance.upgrade;

import io.lettuce.core.api.StatefulRedisConnection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import javax.sql.DataSource;

/** One instance of a service, on either version of Baton. No type of Baton's appears here, so both can implement it. */
public interface Instance extends AutoCloseable {
    Duration LEASE = Duration.ofSeconds(4);
    int PERMITS = 2;

    enum Kind {
        LOCK,
        FAIR,
        READ,
        PERMIT
    }

    /** A hold that any thread may close. */
    interface Held extends AutoCloseable {
        long token();

        boolean isValid();

        /** Returns false if the fence refuses this hold. */
        boolean passFence(DataSource database) throws SQLException;

        /** Returns false if the fence refuses this hold. */
        boolean passFence(StatefulRedisConnection<String, String> redis);

        @Override
        void close();
    }

    /** Returns the file that Baton's classes come from. */
    String codeSource();

    /** Returns empty if the name is busy, or if the store does not grant anything at present. */
    Optional<Held> tryAcquire(Kind kind, String name, Duration wait);

    void countDown(String latch, int count);

    boolean isOpen(String latch, int count, Duration wait) throws InterruptedException;

    boolean runOnce(String job, Instant tick);

    boolean runOncePerHour(String job);

    Instant lastTick(String job) throws ReflectiveOperationException;

    @Override
    void close();
}
