package dev.baton.redis.internal.redlock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.redis.internal.connection.Errors;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.store.RedisStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks independent servers in parallel, and goes on as soon as their answers decide the question. */
final class Quorum {
    /** Once a majority has answered, a server that has been silent for this long is not waited for. */
    private static final long SLOW = MILLISECONDS.toNanos(150);

    final List<RedisStore> nodes;
    final int majority;

    private final RedisRuntime runtime;

    Quorum(RedisRuntime runtime, List<RedisStore> nodes) {
        this.runtime = runtime;
        this.nodes = nodes;
        this.majority = nodes.size() / 2 + 1;
    }

    /** Asks a question that any majority can answer. */
    <T> CompletableFuture<Votes<T>> ask(
            Function<RedisStore, CompletableFuture<T>> question, Predicate<Votes<T>> decided) {
        return ask(question, decided, votes -> true);
    }

    /** Asks a question that a slow server's vote may decide, and so waits for slow servers too. */
    <T> CompletableFuture<Votes<T>> askPatiently(
            Function<RedisStore, CompletableFuture<T>> question, Predicate<Votes<T>> decided) {
        return ask(question, decided, votes -> false);
    }

    /**
     * Completes on the I/O thread when {@code decided} holds, when all have answered or failed, or when a majority has
     * answered, their answers are {@code enough}, and the other servers are slow.
     */
    <T> CompletableFuture<Votes<T>> ask(
            Function<RedisStore, CompletableFuture<T>> question,
            Predicate<Votes<T>> decided,
            Predicate<Votes<T>> enough) {
        Votes<T> votes = new Votes<>(decided, enough);
        // On the I/O thread, all the servers get their questions in one pass of the event loop.
        runtime.execute(() -> {
            for (int i = 0; i < nodes.size(); i++) {
                int node = i;
                question.apply(nodes.get(i)).whenComplete((answer, error) -> votes.add(node, answer, error));
            }
        });
        if (runtime.isClosed()) {
            votes.result.completeExceptionally(Errors.closed());
        }
        return votes.result;
    }

    /** Returns the least time until a majority may vote, given the pauses of some servers. Any other may answer at once. */
    Duration timeUntilMajority(List<Duration> pauses) {
        int needed = majority - (nodes.size() - pauses.size());
        return needed <= 0 ? Duration.ZERO : pauses.stream().sorted().toList().get(needed - 1);
    }

    /** The answers to one question. They no longer change once the result is complete. */
    final class Votes<T> {
        private final CompletableFuture<Votes<T>> result = new CompletableFuture<>();
        private final Predicate<Votes<T>> decided;
        private final Predicate<Votes<T>> enough;
        private final List<@Nullable T> answers = new ArrayList<>(Collections.nCopies(nodes.size(), null));
        private final boolean[] heard = new boolean[nodes.size()];
        private int answered;
        private int failed;
        private int misconfigured;
        private @Nullable StoreException failure;
        private boolean reviewing;

        private Votes(Predicate<Votes<T>> decided, Predicate<Votes<T>> enough) {
            this.enough = enough;
            this.decided = decided;
        }

        private void add(int node, T answer, @Nullable Throwable error) {
            if (result.isDone()) {
                return;
            }
            heard[node] = true;
            if (error == null) {
                answers.set(node, answer);
                answered++;
            } else {
                failure = Errors.explain("Redis", error);
                failed++;
                misconfigured += failure instanceof StoreSetupException ? 1 : 0;
            }
            review();
        }

        private void review() {
            boolean mayLeaveTheRest = hasMajority() && enough.test(this);
            if (decided.test(this)
                    || answered + failed == nodes.size()
                    || blockMajority(failed)
                    || (mayLeaveTheRest && othersAreSlow())) {
                result.complete(this);
            } else if (mayLeaveTheRest && !reviewing) {
                reviewing = true;
                runtime.schedule(SLOW, () -> {
                    reviewing = false;
                    if (!result.isDone()) {
                        review();
                    }
                });
            }
        }

        private boolean othersAreSlow() {
            long now = System.nanoTime();
            for (int node = 0; node < heard.length; node++) {
                if (!heard[node] && !nodes.get(node).isSlow(now, SLOW)) {
                    return false;
                }
            }
            return true;
        }

        boolean hasMajority() {
            return answered >= majority;
        }

        /** Tells whether the rest of the servers are too few for a majority. */
        boolean blockMajority(long against) {
            return against > nodes.size() - majority;
        }

        @Nullable
        T of(int node) {
            return answers.get(node);
        }

        Stream<T> answers() {
            return answers.stream().filter(Objects::nonNull);
        }

        <A> List<A> only(Class<A> type) {
            return answers().filter(type::isInstance).map(type::cast).toList();
        }

        /** Returns these votes if a majority answered, and otherwise throws. */
        Votes<T> requireMajority() {
            if (!hasMajority()) {
                throw noMajority();
            }
            return this;
        }

        StoreException noMajority() {
            String message = "No majority of the " + nodes.size() + " Redlock servers agrees"
                    + (failure == null ? "" : ". " + failure.getMessage());
            return blockMajority(misconfigured)
                    ? new StoreSetupException(message)
                    : new StoreUnavailableException(message);
        }
    }
}
