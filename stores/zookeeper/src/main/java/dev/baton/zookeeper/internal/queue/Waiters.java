package dev.baton.zookeeper.internal.queue;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.spi.Answer;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.queue.OwnClaim.State;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides when this client's claims of one name are granted. Only the first waiting claim looks at the queue, because the
 * others cannot be granted before it. So the cost of a hand-over does not depend on how many wait.
 */
final class Waiters {
    /** Grants are decided in this process, so a notification cannot come from an outdated server. */
    private static final String TERM = "zookeeper";

    final QueueView view;

    private final Client client;
    private final Blockers blockers;
    private final TreeMap<Long, OwnClaim> waiting = new TreeMap<>();
    /** The claims that the engine has asked about. Each future completes when it is known whether the claim must wait. */
    private final Map<OwnClaim, CompletableFuture<Void>> undecided = new LinkedHashMap<>(2);

    private boolean advancing;
    private boolean changed;
    /** Whether the first waiter was known to be blocked after the last change. */
    private boolean blocked;

    Waiters(Client client, String path, Claims all) {
        this.client = client;

        this.view = new QueueView(client.znodes(), path, this, all::isBeingDeleted);
        this.blockers = new Blockers(client, view, all.peers, this);
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    /** Adds a claim whose znode exists. */
    void enter(OwnClaim own, boolean creator) {
        own.state = State.WAITING;
        waiting.put(own.position(), own);
        view.add(own, creator);
        blocked &= !isFirst(own);
    }

    /** Takes a claim out of the queue. Its successors in this client need not wait until its znode is deleted. */
    void leave(OwnClaim own, State next) {
        boolean queued = own.isQueued();
        own.state = own.state == State.ENDED ? State.ENDED : next;
        if (queued) {
            waiting.remove(own.position(), own);
            view.remove(own, next == State.LOST);
            blocked = false;
        }
        decide(own);
    }

    /** Removes a claim whose znode or lease has gone, and tells the engine. */
    void lose(OwnClaim own) {
        leave(own, State.LOST);
        client.tellEngine(engine -> engine.wake(own.claim.id()));
    }

    /** Returns the state of a claim, as soon as that is known. */
    CompletableFuture<Answer> ask(OwnClaim own, Duration trust) {
        if (own.state != State.WAITING || (own.queue && blocked && !isFirst(own))) {
            return completedFuture(answer(own, trust));
        }
        if (own.waited && isFirst(own)) {
            blockers.forgetWhatWasRead();
        }
        CompletableFuture<Answer> answer = undecided
                .computeIfAbsent(own, first -> new CompletableFuture<>())
                .thenApply(decided -> answer(own, trust));
        advance();
        return answer;
    }

    /** Tells whether this client's first waiters leave no room for the claim, so that no news from the server can grant it. */
    boolean isBehindOwnWaiters(OwnClaim own) {
        long room = (long) own.claim.capacity() - own.claim.weight();
        Iterator<OwnClaim> ahead = waiting.headMap(own.position()).values().iterator();
        for (int seen = 0; room >= 0 && seen < QueueView.SHORT && ahead.hasNext(); seen++) {
            room -= ahead.next().claim.weight();
        }
        return own.state == State.WAITING && room < 0;
    }

    private boolean isFirst(OwnClaim own) {
        return own.position() == waiting.firstKey();
    }

    private Answer answer(OwnClaim own, Duration trust) {
        if (own.state == State.GRANTED) {
            return new Answer.Granted(own.czxid, trust, waitingBehind(own));
        }
        if (own.state != State.WAITING) {
            return new Answer.Gone();
        }
        if (own.claim.capacity() != view.capacity) {
            return new Answer.Mismatch(view.capacity);
        }
        if (!own.queue) {
            return new Answer.Busy(Duration.ZERO, view.holder());
        }
        own.waited = true;
        return new Answer.Waiting(
                trust, isFirst(own) ? blockers.recheck() : client.context().lease(), TERM, view.holder());
    }

    /** Checks the first waiter again if the lease of a claim that blocks it may have run out. */
    void advanceIfDue(long now) {
        if (!waiting.isEmpty() && blockers.isDue(now)) {
            advance();
        }
    }

    /** Grants the claims that fit, and watches what blocks the first of the others. Called after every change. */
    void advance() {
        changed = true;
        if (advancing) {
            return;
        }
        advancing = true;
        try {
            while (changed) {
                changed = false;
                blocked = false;
                blocked = grantWhatFits();
                if (blocked) {
                    List.copyOf(undecided.keySet()).forEach(this::decide);
                }
            }
        } finally {
            advancing = false;
        }
    }

    /** Returns whether all claims that still wait are known to be blocked. */
    private boolean grantWhatFits() {
        while (!waiting.isEmpty()) {
            OwnClaim first = waiting.firstEntry().getValue();
            if (first.hasLostLease()) {
                lose(first);
            } else if (!view.covers(first)) {
                view.list();
                return false;
            } else if (first.claim.capacity() != view.capacity) {
                decide(first);
                if (first.isQueued()) {
                    lose(first);
                }
            } else if (view.fits(first)) {
                grant(first);
            } else {
                return blockers.confirm(first);
            }
        }
        blockers.unwatchAll();
        return true;
    }

    private void grant(OwnClaim own) {
        waiting.remove(own.position());
        own.state = State.GRANTED;
        if (own.waited) {
            own.grantedAt = client.clock().now().toEpochMilli();
            announce(own);
        }
        decide(own);
    }

    /** Tells the engine of a grant at once. It tells it again if a fresh count shows more waiters than the view knew. */
    private void announce(OwnClaim own) {
        int known = waitingBehind(own);
        IntConsumer tell = count -> client.tellEngine(engine -> engine.granted(own.claim.id(), own.czxid, TERM, count));
        tell.accept(known);
        if (own.claim.weight() == own.claim.capacity()) {
            view.count().thenRun(() -> {
                if (own.state == State.GRANTED && waitingBehind(own) > known) {
                    tell.accept(waitingBehind(own));
                }
            });
        }
    }

    /** Without a listing it is not known which of the other claims share the name with a granted one, and which wait. */
    private int waitingBehind(OwnClaim granted) {
        if (granted.claim.weight() == granted.claim.capacity() || view.length <= 1) {
            return Math.max(waiting.size(), view.length - 1);
        }
        return waiting.isEmpty() ? Answer.UNKNOWN : waiting.size();
    }

    /**
     * Answers the claims that may wait, from what is known so far. Called at each release, because a busy queue might
     * never stand still long enough for a full check. It does nothing if the first waiter may fit.
     */
    void answerWaiters() {
        if (view.capacity != QueueView.UNKNOWN
                && !waiting.isEmpty()
                && !view.fits(waiting.firstEntry().getValue())) {
            undecided.keySet().stream().filter(own -> own.queue).toList().forEach(this::decide);
        }
    }

    /** Goes on after a read. If it has failed, so do the undecided calls, and the next renewal tries again. */
    void afterRead(@Nullable Throwable failure) {
        if (failure == null) {
            advance();
            return;
        }
        blocked = false;
        List<CompletableFuture<Void>> failed = List.copyOf(undecided.values());
        undecided.clear();
        failed.forEach(decision -> decision.completeExceptionally(failure));
    }

    boolean isUndecided(OwnClaim own) {
        return undecided.containsKey(own);
    }

    private void decide(OwnClaim own) {
        CompletableFuture<Void> decision = undecided.remove(own);
        if (decision != null) {
            decision.complete(null);
        }
    }
}
