package dev.baton.redis.internal.topology;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.redis.internal.connection.Endpoint;
import dev.baton.redis.internal.connection.Errors;
import dev.baton.redis.internal.connection.RedisRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps asking the servers that decide on failovers, the voters, who the primaries are. A replaced primary still answers
 * its clients. So only a majority of the voters can confirm a primary, and only for the moment at which they were asked.
 *
 * @param <V> one voter's answer
 */
abstract class MonitoredTopology<V> implements Topology {
    private static final long LONGEST_PERIOD = SECONDS.toNanos(1);

    final RedisRuntime runtime;
    final Listener listener;

    private final KeyLayout layout;
    private long lastAskedAt = System.nanoTime() - LONGEST_PERIOD;
    private long lastDecidedAt = lastAskedAt;
    private long requestedSpacing = Long.MAX_VALUE;
    private boolean started;
    private @Nullable StoreException failure;

    MonitoredTopology(RedisRuntime runtime, Listener listener, KeyLayout layout) {
        this.runtime = runtime;
        this.listener = listener;
        this.layout = layout;
    }

    abstract List<Endpoint> voters();

    abstract CompletableFuture<V> ask(Endpoint voter);

    /** Sees the votes of a round each time one is added. If they make a majority, sets the routes and returns true. */
    abstract boolean count(List<V> votes, long askedAt);

    abstract String noMajorityMessage();

    @Override
    public final KeyLayout layout() {
        return layout;
    }

    @Override
    public final @Nullable StoreException failure() {
        return failure;
    }

    @Override
    public final void refresh(long spacing) {
        if (!started) {
            started = true;
            // The age of the last confirmation comes off each hold's validity, so it is a small part of the guard time.
            runtime.repeat(Math.min(LONGEST_PERIOD, runtime.guard.protection(0) / 8), this::poll);
        }
        if (spacing < requestedSpacing) {
            requestedSpacing = spacing;
            long asked = lastAskedAt;
            runtime.schedule(asked + spacing - System.nanoTime(), () -> {
                if (lastAskedAt == asked) {
                    poll();
                }
            });
        }
    }

    private void poll() {
        lastAskedAt = System.nanoTime();
        requestedSpacing = Long.MAX_VALUE;
        Round round = new Round();
        round.voters.forEach(voter -> ask(voter).whenComplete((vote, error) -> round.add(voter, vote, error)));
    }

    private final class Round {
        final long askedAt = lastAskedAt;
        final List<Endpoint> voters = voters();
        final List<V> votes = new ArrayList<>();
        int outstanding = voters.size();
        private @Nullable StoreException cause;

        void add(Endpoint voter, V vote, @Nullable Throwable error) {
            outstanding--;
            if (askedAt - lastDecidedAt < 0 || runtime.isClosed()) {
                return;
            } else if (error == null) {
                votes.add(vote);
            } else if (!(cause instanceof StoreSetupException)) {
                cause = Errors.explain(voter, error);
            }
            if (error == null && count(votes, askedAt)) {
                lastDecidedAt = askedAt;
                failure = null;
                listener.routesChecked();
            } else if (outstanding == 0 && askedAt != lastDecidedAt) {
                endWithoutMajority();
            }
        }

        private void endWithoutMajority() {
            if (!voters.containsAll(voters())) {
                refresh(0); // The votes have named more voters.
                return;
            }
            String message = noMajorityMessage() + (cause == null ? "" : ". " + cause.getMessage());
            failure = cause instanceof StoreSetupException ? cause : new StoreUnavailableException(message);
            listener.routesChecked();
        }
    }
}
