package dev.baton.acceptance.upgrade;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.JobRun;
import dev.baton.LockTimeoutException;
import dev.baton.StaleTokenException;
import dev.baton.StoreUnavailableException;
import dev.baton.jdbc.JdbcFence;
import dev.baton.redis.RedisFence;
import io.lettuce.core.api.StatefulRedisConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.sql.DataSource;

/** Uses only what the last release has too, so the same class file runs on both versions. */
public final class BatonInstance implements Instance {
    private final Baton baton;

    public BatonInstance(String uri) {
        baton = Baton.builder()
                .store(uri)
                .lease(LEASE)
                .shutdownGrace(Duration.ZERO)
                .connect();
    }

    @Override
    public String codeSource() {
        return Baton.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    }

    @Override
    public Optional<Held> tryAcquire(Kind kind, String name, Duration wait) {
        CompletableFuture<Hold> hold = switch (kind) {
            case LOCK -> baton.lock(name).acquireAsync(wait);
            case FAIR -> baton.fairLock(name).acquireAsync(wait);
            case READ -> baton.readWriteLock(name).readLock().acquireAsync(wait);
            case PERMIT -> baton.semaphore(name, PERMITS).acquireAsync(1, wait);
        };
        try {
            return Optional.of(new BatonHold(hold.join()));
        } catch (CompletionException e) {
            if (e.getCause() instanceof LockTimeoutException || e.getCause() instanceof StoreUnavailableException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public void countDown(String latch, int count) {
        baton.latch(latch, count).countDown();
    }

    @Override
    public boolean isOpen(String latch, int count, Duration wait) throws InterruptedException {
        return baton.latch(latch, count).await(wait);
    }

    @Override
    public boolean runOnce(String job, Instant tick) {
        return baton.job(job).runOnce(tick, () -> {});
    }

    @Override
    public boolean runOncePerHour(String job) {
        return baton.job(job).runOncePer(Duration.ofHours(1), () -> {});
    }

    @Override
    public Instant lastTick(String job) throws ReflectiveOperationException {
        // JobRun is a class in the last release and an interface now, so no compiled call works on both.
        return (Instant)
                JobRun.class.getMethod("tick").invoke(baton.job(job).lastRun().orElseThrow());
    }

    @Override
    public void close() {
        baton.close();
    }

    private record BatonHold(Hold hold) implements Held {
        @Override
        public long token() {
            return hold.token();
        }

        @Override
        public boolean isValid() {
            return hold.isValid();
        }

        @Override
        public boolean passFence(DataSource database) throws SQLException {
            JdbcFence.createTable(database);
            try (Connection connection = database.getConnection()) {
                connection.setAutoCommit(false);
                JdbcFence.check(connection, hold);
                connection.commit();
                return true;
            } catch (StaleTokenException refused) {
                return false;
            }
        }

        @Override
        public boolean passFence(StatefulRedisConnection<String, String> redis) {
            try {
                RedisFence.on(redis).set(hold, "stock", "1");
                return true;
            } catch (StaleTokenException refused) {
                return false;
            }
        }

        @Override
        public void close() {
            hold.close();
        }
    }
}
