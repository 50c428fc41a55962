package dev.baton.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks independent servers in parallel, and goes on as soon as their answers settle the matter. */
final class Quorum {
    /** A server that has been silent for this long is not waited for by those who have a majority's answers. */
    private static final long LAGGING = MILLISECONDS.toNanos(150);

    final List<RedisStore> nodes;
    final int majority;

    private final Session session;

    Quorum(Session session, List<RedisStore> nodes) {
        this.session = session;
        this.nodes = nodes;
        this.majority = nodes.size() / 2 + 1;
    }

    /** Asks a question that any majority can answer. */
    <T> CompletableFuture<Tally<T>> ask(
            Function<RedisStore, CompletableFuture<T>> question, Predicate<Tally<T>> settled) {
        return ask(question, settled, tally -> true);
    }

    /** Asks a question that a slow server's vote may decide. */
    <T> CompletableFuture<Tally<T>> insist(
            Function<RedisStore, CompletableFuture<T>> question, Predicate<Tally<T>> settled) {
        return ask(question, settled, tally -> false);
    }

    /**
     * Completes on the I/O thread when {@code settled} holds, when all have answered or failed, or when a majority has
     * answered, that is {@code enough}, and the others lag.
     */
    <T> CompletableFuture<Tally<T>> ask(
            Function<RedisStore, CompletableFuture<T>> question,
            Predicate<Tally<T>> settled,
            Predicate<Tally<T>> enough) {
        Tally<T> tally = new Tally<>(settled, enough);
        // Asked from the I/O thread, all the servers get their questions in one turn of it.
        session.execute(() -> {
            for (int i = 0; i < nodes.size(); i++) {
                int node = i;
                question.apply(nodes.get(i)).whenComplete((answer, error) -> tally.add(node, answer, error));
            }
        });
        if (session.isClosed()) {
            tally.result.completeExceptionally(Errors.closed());
        }
        return tally.result;
    }

    /** The answers to one question. They no longer change once the result is complete. */
    final class Tally<T> {
        private final CompletableFuture<Tally<T>> result = new CompletableFuture<>();
        private final Predicate<Tally<T>> settled;
        private final Predicate<Tally<T>> enough;
        private final List<@Nullable T> answers = new ArrayList<>(Collections.nCopies(nodes.size(), null));
        private final boolean[] heard = new boolean[nodes.size()];
        private int answered;
        private int failed;
        private int misconfigured;
        private @Nullable StoreException failure;
        private boolean reviewing;

        private Tally(Predicate<Tally<T>> settled, Predicate<Tally<T>> enough) {
            this.enough = enough;
            this.settled = settled;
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
            if (settled.test(this)
                    || answered + failed == nodes.size()
                    || isOutvoted(failed)
                    || (mayLeaveTheRest && othersLag())) {
                result.complete(this);
            } else if (mayLeaveTheRest && !reviewing) {
                reviewing = true;
                session.after(LAGGING, () -> {
                    reviewing = false;
                    if (!result.isDone()) {
                        review();
                    }
                });
            }
        }

        private boolean othersLag() {
            long now = System.nanoTime();
            for (int node = 0; node < heard.length; node++) {
                if (!heard[node] && !nodes.get(node).lags(now, LAGGING)) {
                    return false;
                }
            }
            return true;
        }

        boolean hasMajority() {
            return answered >= majority;
        }

        /** Tells whether so many servers leave no majority among the rest. */
        boolean isOutvoted(long against) {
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

        /** Returns this tally if a majority answered, and otherwise throws. */
        Tally<T> requireMajority() {
            if (!hasMajority()) {
                throw undecided();
            }
            return this;
        }

        StoreException undecided() {
            String message = "No majority of the " + nodes.size() + " Redlock servers agrees"
                    + (failure == null ? "" : ". " + failure.getMessage());
            return isOutvoted(misconfigured)
                    ? new StoreSetupException(message)
                    : new StoreUnavailableException(message);
        }
    }
}
