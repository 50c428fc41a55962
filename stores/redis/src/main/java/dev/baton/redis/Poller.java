package dev.baton.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps asking the servers that decide on failovers who the primaries are. A replaced primary still answers, so only a
 * majority of these can vouch for it, and only as of the moment at which they were asked.
 */
final class Poller<V> {
    private static final long SLOWEST = MILLISECONDS.toNanos(1000);

    /** Those who are asked, and what their votes mean. */
    interface Electorate<V> {
        List<Link> voters();

        CompletableFuture<V> ask(Link voter);

        /** Sees a round's votes each time one is added, and tells whether they have made a majority. */
        boolean count(List<V> votes, long askedAt);

        /** Says what it means that there was no majority. */
        String noMajority();
    }

    private final Session session;
    private final Electorate<V> electorate;
    private final Runnable onUpdate;
    private final long period;
    private long lastAskedAt = System.nanoTime() - SLOWEST;
    private long lastDecidedAt = lastAskedAt;
    private boolean started;
    private long hurriedSpacing = Long.MAX_VALUE;
    private @Nullable StoreException trouble;

    Poller(Session session, Electorate<V> electorate, Runnable onUpdate) {
        this.session = session;
        this.electorate = electorate;
        this.onUpdate = onUpdate;
        // The age of the evidence comes off every hold's validity, so it is kept to a small part of the guard time.
        this.period = Math.min(SLOWEST, session.guard.coverNanos(0) / 8);
    }

    @Nullable
    StoreException trouble() {
        return trouble;
    }

    /** Asks again as soon as this long has passed since the last time. The first call starts the regular polling. */
    void hurry(long spacing) {
        if (!started) {
            started = true;
            session.every(period, this::poll);
        }
        if (spacing >= hurriedSpacing) {
            return;
        }
        hurriedSpacing = spacing;
        long asked = lastAskedAt;
        session.after(asked + spacing - System.nanoTime(), () -> {
            if (lastAskedAt == asked) {
                poll();
            }
        });
    }

    private void poll() {
        lastAskedAt = System.nanoTime();
        hurriedSpacing = Long.MAX_VALUE;
        List<Link> voters = electorate.voters();
        Round round = new Round(lastAskedAt, voters);
        for (Link voter : voters) {
            electorate.ask(voter).whenComplete((vote, error) -> round.add(voter, vote, error));
        }
    }

    private final class Round {
        final long askedAt;
        final List<V> votes = new ArrayList<>();
        final List<Link> voters;
        int outstanding;

        @Nullable
        StoreException failure;

        Round(long askedAt, List<Link> voters) {
            this.askedAt = askedAt;
            this.voters = voters;
            this.outstanding = voters.size();
        }

        void add(Link voter, V vote, @Nullable Throwable error) {
            outstanding--;
            if (askedAt - lastDecidedAt < 0 || session.isClosed()) {
                return;
            }
            if (error == null) {
                votes.add(vote);
            } else if (!(failure instanceof StoreSetupException)) {
                failure = Errors.explain(voter, error);
            }
            if (error == null && electorate.count(votes, askedAt)) {
                lastDecidedAt = askedAt;
                trouble = null;
                onUpdate.run();
            } else if (outstanding == 0 && askedAt != lastDecidedAt) {
                concede();
            }
        }

        private void concede() {
            if (!voters.containsAll(electorate.voters())) {
                hurry(0); // The votes have named more voters.
                return;
            }
            trouble = failure instanceof StoreSetupException
                    ? failure
                    : new StoreUnavailableException(
                            electorate.noMajority() + (failure == null ? "" : ". " + failure.getMessage()));
            onUpdate.run();
        }
    }
}
