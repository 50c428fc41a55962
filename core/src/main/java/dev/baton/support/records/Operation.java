package dev.baton.support.records;

import dev.baton.LimitExceededException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One call that concerns one record.
 *
 * @param claimId the claim that it is about, or an empty string
 * @param action changes the step, and returns what makes the result once the step is stored. It may be applied many times
 */
record Operation<T>(Kind kind, String claimId, Function<Step, Supplier<T>> action, CompletableFuture<T> result) {

    enum Kind {
        CLAIM,
        RENEW,
        RELEASE,
        /** Any other change. */
        WRITE,
        READ,
        /** A read that only looks for changes, and may be out of date. */
        POLL
    }

    /** An operation in a queue, with the local time after which nobody waits for it. */
    record Queued(Operation<?> operation, long deadline) {}

    Operation(Kind kind, String claimId, Function<Step, Supplier<T>> action) {
        this(kind, claimId, action, new CompletableFuture<>());
    }

    /** Returns an operation whose caller needs no result. */
    static Operation<Boolean> of(Kind kind, String claimId, Consumer<Step> action) {
        return new Operation<>(kind, claimId, step -> {
            action.accept(step);
            return () -> true;
        });
    }

    boolean isUrgent() {
        return kind == Kind.RENEW || kind == Kind.RELEASE;
    }

    /** Applies the action, and returns what completes the result. */
    Runnable applyTo(Step step) {
        try {
            Supplier<T> outcome = action.apply(step);
            return () -> result.complete(outcome.get());
        } catch (LimitExceededException refusal) {
            return () -> result.completeExceptionally(refusal);
        }
    }
}
