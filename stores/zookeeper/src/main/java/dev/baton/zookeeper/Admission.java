package dev.baton.zookeeper;

import dev.baton.spi.Answer;
import dev.baton.zookeeper.OwnClaim.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides when this client's claims of one name are granted. Only the first of its waiters looks at the queue, since
 * the others cannot be granted before it; so a hand-over costs the same however many wait.
 */
final class Admission {
    /** ZooKeeper forgets no committed write, so the store has one term. */
    private static final String TERM = "zookeeper";
    /** A notification is only a hint, so the first waiter reads its blockers again whenever it is renewed. */
    private static final Duration FIRST_WAITERS_RECHECK = Duration.ofSeconds(3);

    private final Client client;
    private final QueueView view;
    private final PeerLeases peers;
    private final TreeMap<Long, OwnClaim> waiters = new TreeMap<>();
    /** Those whose {@link OwnClaim#verdict} may be outstanding. */
    private List<OwnClaim> asking = new ArrayList<>();

    /** Made only when a claim is blocked, so that a plain hold takes little memory. */
    private @Nullable Blockers blockers;

    private boolean advancing;
    private boolean changed;

    /** @param founder a granted claim that created the directory, if there is one already */
    Admission(Client client, String path, Predicate<String> ended, PeerLeases peers, @Nullable OwnClaim founder) {
        this.client = client;
        this.view = new QueueView(client.znodes(), path, ended, this);
        this.peers = peers;
        if (founder != null) {
            founder.ticket = view.nextTicket();
            view.add(founder, true);
        }
    }

    /** Tells whether this client has no znode that keeps the directory in existence. */
    boolean isEmpty() {
        return !view.hasOwnClaims();
    }

    /** Tells whether the name had too many claims when they were last counted. */
    boolean isFull() {
        return view.length() > QueueDirectory.MAX_CLAIMS;
    }

    /** Has them counted again. */
    void measure() {
        view.measure();
    }

    long nextTicket() {
        return view.nextTicket();
    }

    /** Sends what a claim that is being created will need, without waiting for its reply. */
    void expectNewcomer() {
        if (waiters.isEmpty()) {
            view.list();
        } else {
            view.measureNowAndThen();
        }
    }

    /** Takes in a claim whose znode exists. */
    void enter(OwnClaim own, boolean founder) {
        own.state = State.WAITING;
        waiters.put(own.place(), own);
        view.add(own, founder);
    }

    /** Takes a claim out of the queue. Its successors in this client need not wait until its znode is deleted. */
    void leave(OwnClaim own, State next) {
        State was = own.state;
        boolean queued = own.isQueued();
        own.state = was == State.ENDED ? was : next;
        if (queued) {
            waiters.remove(own.place(), own);
            view.remove(own);
        }
        decide(own);
    }

    /** Takes out a claim whose znode or lease has gone, and tells the engine. */
    void lose(OwnClaim own) {
        leave(own, State.LOST);
        client.monitor().outside(() -> client.context().listener().wake(own.claim.id()));
    }

    /** Tells how a claim stands, as soon as that is known. */
    CompletableFuture<Answer> ask(OwnClaim own, Duration trust) {
        if (own.state != State.WAITING) {
            return CompletableFuture.completedFuture(answer(own, trust));
        }
        if (own.waited && own.place() == waiters.firstKey()) {
            blockers().distrust();
        }
        if (own.verdict == null) {
            own.verdict = new CompletableFuture<>();
            asking.add(own);
        }
        CompletableFuture<Answer> answer = own.verdict.thenApply(decided -> answer(own, trust));
        advance();
        return answer;
    }

    private Answer answer(OwnClaim own, Duration trust) {
        if (own.state == State.GRANTED) {
            return new Answer.Granted(own.czxid, trust);
        }
        if (own.state != State.WAITING) {
            return new Answer.Gone();
        }
        if (own.claim.capacity() != view.capacity()) {
            return new Answer.Mismatch(view.capacity());
        }
        if (!own.queue) {
            return new Answer.Busy(Duration.ZERO, view.holder());
        }
        own.waited = true;
        Duration recheck = blockers().recheck();
        boolean next = own.place() == waiters.firstKey() && recheck.compareTo(FIRST_WAITERS_RECHECK) > 0;
        return new Answer.Waiting(trust, next ? FIRST_WAITERS_RECHECK : recheck, TERM, view.holder());
    }

    /** Tells whether a lease that keeps the first waiter out may have run out. */
    boolean isDue(long now) {
        return blockers != null && !waiters.isEmpty() && blockers.isDue(now);
    }

    /** Called on every change: grants what fits, and makes sure that the first waiter hears of its turn. */
    void advance() {
        changed = true;
        if (advancing) {
            return;
        }
        advancing = true;
        try {
            while (changed) {
                changed = false;
                if (grantWhatFits()) {
                    takeAsking().forEach(Admission::decide);
                }
            }
        } finally {
            advancing = false;
        }
    }

    /** Returns whether all who still wait are known to be blocked. */
    private boolean grantWhatFits() {
        while (!waiters.isEmpty()) {
            OwnClaim first = waiters.firstEntry().getValue();
            if (Objects.requireNonNull(first.lease).hasEnded()) {
                lose(first);
            } else if (!view.covers(first)) {
                view.list();
                return false;
            } else if (first.claim.capacity() != view.capacity()) {
                decide(first);
                if (first.isQueued()) {
                    lose(first);
                }
            } else if (view.fits(first)) {
                grant(first);
            } else {
                return blockers().confirm(first);
            }
        }
        if (blockers != null) {
            blockers.unwatchAll();
        }
        return true;
    }

    private Blockers blockers() {
        if (blockers == null) {
            blockers = new Blockers(client, view, peers, this);
        }
        return blockers;
    }

    private void grant(OwnClaim own) {
        waiters.remove(own.place());
        own.state = State.GRANTED;
        if (own.waited) {
            own.grantedAt = client.clock().now().toEpochMilli();
            client.monitor()
                    .outside(
                            () -> client.context().listener().granted(own.claim.id(), own.czxid, TERM, Answer.UNKNOWN));
        }
        decide(own);
    }

    /**
     * Answers those that may queue with what is known so far. Called at each release, because a queue that moves all
     * the time might otherwise never be at rest for long enough. Waiters that may well fit are not told that it is busy.
     */
    void answerWaiters() {
        if (view.capacity() != QueueView.UNKNOWN
                && !waiters.isEmpty()
                && !view.fits(waiters.firstEntry().getValue())) {
            for (OwnClaim own : takeAsking()) {
                if (own.queue) {
                    decide(own);
                } else if (own.verdict != null) {
                    asking.add(own);
                }
            }
        }
    }

    /** Passes on the failure of a read. The next renewal tries again. */
    void fail(Throwable failure) {
        for (OwnClaim own : takeAsking()) {
            CompletableFuture<Void> verdict = takeVerdict(own);
            if (verdict != null) {
                verdict.completeExceptionally(failure);
            }
        }
    }

    private List<OwnClaim> takeAsking() {
        if (asking.isEmpty()) {
            return List.of();
        }
        List<OwnClaim> taken = asking;
        asking = new ArrayList<>();
        return taken;
    }

    private static void decide(OwnClaim own) {
        CompletableFuture<Void> verdict = takeVerdict(own);
        if (verdict != null) {
            verdict.complete(null);
        }
    }

    private static @Nullable CompletableFuture<Void> takeVerdict(OwnClaim own) {
        CompletableFuture<Void> verdict = own.verdict;
        own.verdict = null;
        return verdict;
    }
}
