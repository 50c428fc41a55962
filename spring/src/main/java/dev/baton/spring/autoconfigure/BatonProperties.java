package dev.baton.spring.autoconfigure;

import dev.baton.BatonBuilder;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code baton.*} properties. Durations are text because Boot would read a bare {@code 5} as five milliseconds.
 *
 * @param store URI of the lock store, such as redis://127.0.0.1:6379 or a JDBC URL. By default, the application's one
 *     Redis connection factory, CuratorFramework or DataSource is used.
 * @param storeBean Name of the Redis connection factory, CuratorFramework or DataSource bean to keep the locks in.
 * @param namespace Keeps these locks apart from others in the same store.
 * @param application Name under which operators see this application. Defaults to spring.application.name.
 * @param lease How long a claim outlives its process. It does not limit how long a lock is held.
 * @param requestTimeout How long one request to the store may take.
 * @param shutdownGrace How long shutdown waits for holders to finish. Defaults to
 *     spring.lifecycle.timeout-per-shutdown-phase.
 * @param latchRetention How long a latch stays open for latecomers.
 * @param defaultWait How long a WithLock method waits for its lock, unless it says otherwise.
 * @param joinTransactions Whether every lock that is taken inside an open transaction joins it, instead of being
 *     refused. Meant for transactional tests: such a transaction may read stale data.
 */
@ConfigurationProperties("baton")
public record BatonProperties(
        @Nullable String store,
        @Nullable String storeBean,
        @DefaultValue("default") String namespace,
        @Nullable String application,
        @DefaultValue("10s") String lease,
        @DefaultValue("2s") String requestTimeout,
        @Nullable String shutdownGrace,
        @DefaultValue("1d") String latchRetention,
        @DefaultValue("10s") String defaultWait,
        @DefaultValue("false") boolean joinTransactions) {

    /** Checks what no builder will. */
    public BatonProperties {
        read("default-wait", defaultWait, Durations::parse);
    }

    Duration parsedDefaultWait() {
        return Durations.parse(defaultWait);
    }

    void applyTo(BatonBuilder builder) {
        read("namespace", namespace, builder::namespace);
        read("lease", lease, text -> builder.lease(Durations.parse(text)));
        read("request-timeout", requestTimeout, text -> builder.requestTimeout(Durations.parse(text)));
        read("latch-retention", latchRetention, text -> builder.latchRetention(Durations.parse(text)));
        read("shutdown-grace", shutdownGrace, text -> builder.shutdownGrace(Durations.parse(text)));
        read("application", application, builder::application);
    }

    @SuppressWarnings("ReturnValueIgnored")
    private static void read(String property, @Nullable String text, Function<String, ?> reader) {
        try {
            if (text != null) {
                reader.apply(text);
            }
        } catch (IllegalArgumentException problem) {
            throw new IllegalArgumentException("baton." + property + ": " + problem.getMessage(), problem);
        }
    }

    /** Leaves out the store, whose URI may have a password. */
    @Override
    public String toString() {
        return "BatonProperties[namespace=" + namespace + "]";
    }
}
