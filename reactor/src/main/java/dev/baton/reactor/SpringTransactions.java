package dev.baton.reactor;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * Notices the Spring transactions that one body begins, so that its lock is kept until they have ended. A commit goes on
 * after a cancellation, and sends no signal when it is done. If the lock were released meanwhile, the next holder could
 * read rows from before that commit.
 *
 * <p>Spring puts a {@link TransactionContext} into the context of each transaction, so the body gets a context that
 * records such entries. This class is loaded only if the application has Spring's transactions.
 */
final class SpringTransactions {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(2);
    /** A transaction that is cancelled just as it begins may never be marked as ended. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(30);

    /** The references are weak, because a long-running body may begin any number of transactions. */
    private final Set<TransactionContext> begun = Collections.newSetFromMap(new WeakHashMap<>());

    /** Returns the same entries in a context that records transactions. */
    Context record(Context context) {
        return new RecordingContext(context, context.getOrDefault(TransactionContext.class, null));
    }

    /** Runs the task as soon as none of the transactions is active. */
    void afterAll(Runnable task) {
        if (anyActive()) {
            Mono.delay(POLL_INTERVAL)
                    .repeat(this::anyActive)
                    .take(MAX_WAIT)
                    .doFinally(signal -> task.run())
                    .subscribe();
        } else {
            task.run();
        }
    }

    private synchronized void add(TransactionContext transaction) {
        begun.add(transaction);
    }

    private synchronized boolean anyActive() {
        return begun.stream().anyMatch(TransactionContext::isActualTransactionActive);
    }

    private final class RecordingContext implements Context {
        private final Context entries;
        /** A transaction around the lock ends only after the release, so it must not be waited for. */
        private final @Nullable TransactionContext outer;

        RecordingContext(Context entries, @Nullable TransactionContext outer) {
            this.entries = entries;
            this.outer = outer;
        }

        @Override
        public Context put(Object key, Object value) {
            if (value instanceof TransactionContext transaction && !transaction.equals(outer)) {
                add(transaction);
            }
            return new RecordingContext(entries.put(key, value), outer);
        }

        @Override
        public Context delete(Object key) {
            return new RecordingContext(entries.delete(key), outer);
        }

        @Override
        @SuppressWarnings("TypeParameterUnusedInFormals") // The signature is Reactor's.
        public <T> T get(Object key) {
            return entries.get(key);
        }

        @Override
        public boolean hasKey(Object key) {
            return entries.hasKey(key);
        }

        @Override
        public int size() {
            return entries.size();
        }

        @Override
        public Stream<Map.Entry<Object, Object>> stream() {
            return entries.stream();
        }

        @Override
        public String toString() {
            return entries.toString();
        }
    }
}
