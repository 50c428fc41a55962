package dev.baton.internal.engine;

import dev.baton.LossReason;
import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.codec.Label;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The life of one claim, as its client sees it. Everything here runs inside a step of its {@link LocalQueue}.
 *
 * <pre>
 * SENT -> WAITING -> GRANTED <-> HELD -> LOST
 *   |        |          |                 |
 *   +--------+----------+-----------------+---> ENDED
 * </pre>
 *
 * <p>An id is claimed once. If the claim vanishes, its waiters get a new lease with a new id, so that late news of the
 * old claim can never be taken for news of the new one.
 */
final class ClaimState {
    private static final long PAUSE_AFTER_GONE = TimeUnit.MILLISECONDS.toNanos(5);

    private enum State {
        /** The claim is on its way. A release now could overtake it, so the lease lasts until the answer. */
        SENT,
        /** Queued, or of unknown fate after a failure. */
        WAITING,
        GRANTED,
        HELD,
        /** Its holders have been told. It is not renewed, but stays in their successors' way while it lasts. */
        LOST,
        ENDED
    }

    /** A notification of a grant. It counts only beside a confirmation from the same term of the store. */
    private record Offer(long grant, String term) {}

    final LocalQueue line;
    final String id;
    final RenewalSchedule pacing;

    private final LockEngine engine;
    private final LockSpec want;
    private final Turn turn = new Turn();

    private State state = State.SENT;
    private volatile Validity validity;
    /** When the last question was asked that the store answered. The claim lasts at least a lease from then. */
    private Moment extended;

    private int weight;
    private String threadName;
    private @Nullable String term;
    private @Nullable Offer offer;
    private long grant;
    private @Nullable CompletableFuture<Void> released;

    ClaimState(LocalQueue line, Waiter first) {
        this.line = line;
        this.engine = line.engine;
        this.id = engine.identity.nextId();
        this.want = first.want;
        this.weight = want.weight() + want.reserved();
        this.threadName = first.threadName;
        this.validity = Validity.none(line.now());
        this.extended = line.now();
        this.pacing = new RenewalSchedule(engine.settings, line.now());
    }

    // Asking the store

    void send(boolean queue) {
        StoreRequest question = question();
        engine.keeper.add(this);
        line.after(() -> {
            engine.releaser.hurry(want.name());
            question.listen(Futures.start(() -> engine.store.claim(question.claim(), queue)));
        });
    }

    void askUnlessAsking() {
        if (!pacing.isAsking()) {
            ask();
        }
    }

    /** A hint has come. An answer that is already on its way may be older than the hint, so this asks regardless. */
    void wake() {
        if (state == State.SENT) {
            pacing.askSoon();
        } else if (isRenewed()) {
            ask();
        }
    }

    void wakeIfWaiting() {
        if (state == State.SENT || state == State.WAITING) {
            pacing.askSoon();
        }
    }

    private CompletableFuture<Void> ask() {
        StoreRequest question = question();
        line.after(() -> engine.keeper.renew(List.of(question)));
        return question.settled();
    }

    private StoreRequest question() {
        long number = pacing.asked(line.now(), validity);
        return new StoreRequest(this, number, claim(), line.now(), new CompletableFuture<>());
    }

    private Claim claim() {
        Collection<Waiter> waiters = line.waitersBehind(this);
        Iterator<Waiter> queue = waiters.iterator();
        int queued = waiters.size();
        HoldState holder = holder();
        if (holder == null && queue.hasNext()) {
            threadName = queue.next().threadName;
            queued--;
        }
        String label = Label.finish(
                engine.identity.label(threadName),
                holder == null ? want.kind() : holder.want.kind(),
                turn.pass(),
                holder == null ? null : holder.stall(pacing.beat()),
                queued,
                waiters.stream()
                        .skip(waiters.size() - queued)
                        .limit(16)
                        .map(waiter -> waiter.threadName)
                        .iterator(),
                queue.hasNext() ? TimeUnit.NANOSECONDS.toMillis(line.now().since(queue.next().start)) : 0);
        return new Claim(want.name(), id, weight, want.capacity(), label);
    }

    /** The keeper's regular visit. A renewal that is due goes into {@code batch}. */
    void attend(List<StoreRequest> batch) {
        checkValidity();
        HoldState holder = holder();
        if (holder != null && holder.isOrphaned()) {
            turn.loseAll(LossReason.THREAD_ENDED);
            end();
        } else if (state == State.LOST && validity.hasRunOut(line.now())) {
            end();
        }
        if (state == State.LOST || state == State.ENDED) {
            return;
        }
        Moment unanswered = pacing.timedOut(line.now(), validity);
        if (unanswered != null) {
            StoreException silence = engine.calls.silence();
            line.after(() -> engine.events.storeFailed(silence));
            unanswered(unanswered, silence);
        }
        if (isRenewed()
                && (pacing.isDue(line.now())
                        || (holder != null && holder.mustTellStall(pacing.quietFor(line.now()))))) {
            batch.add(question());
        } else if (holder == null || !holder.isStalled()) {
            pacing.rest(line.now(), holder == null ? Long.MAX_VALUE : validity.left(line.now()));
        }
    }

    private boolean isRenewed() {
        return state == State.WAITING || state == State.GRANTED || state == State.HELD;
    }

    // What the store says

    void answered(StoreRequest question, Answer answer) {
        Moment asked = question.asked();
        checkValidity();
        if (state == State.ENDED && question.isClaim() && !(answer instanceof Answer.Busy)) {
            release(); // The claim took so long that its release may have come first.
        }
        if (state == State.LOST || state == State.ENDED || !pacing.answered(question.number())) {
            return;
        }
        boolean mayHaveExpired = new Validity(extended, engine.settings.lease().toNanos()).left(line.now()) <= 0;
        extended = asked;
        if (answer instanceof Answer.Granted && mayHaveExpired) {
            // A promoted replica whose clock is behind may still have a grant that its primary has given to another.
            gone(LossReason.FORGOTTEN);
        } else if (answer instanceof Answer.Granted granted) {
            granted(asked, granted);
        } else if (answer instanceof Answer.Waiting waiting) {
            waiting(asked, waiting);
        } else if (answer instanceof Answer.Paused paused) {
            paused(asked, paused);
        } else if (answer instanceof Answer.Busy busy) {
            forget();
            line.busy(asked, busy.holder());
            line.backOff(busy.backOff().toNanos());
        } else if (answer instanceof Answer.Mismatch mismatch) {
            forget();
            line.failAll(() -> want.mismatch(mismatch.capacity()));
        } else {
            gone(answer instanceof Answer.Revoked ? LossReason.REVOKED : LossReason.FORGOTTEN);
        }
    }

    private void granted(Moment asked, Answer.Granted granted) {
        if (turn.hasBegun() && granted.grant() != grant) {
            gone(LossReason.FORGOTTEN);
            return;
        }
        Validity confirmed = new Validity(asked, granted.trust().toNanos());
        validity = turn.hasBegun() ? validity.orLater(confirmed) : confirmed;
        grant = granted.grant();
        state = state == State.HELD ? State.HELD : State.GRANTED;
        pacing.askAgain(asked, confirmed.renewalInterval());
        if (state == State.GRANTED && !confirmed.isAmple(asked)) {
            line.unavailable(asked, new StoreUnavailableException("The store cannot vouch for its grant at present"));
        }
    }

    private void waiting(Moment asked, Answer.Waiting waiting) {
        Validity confirmed = new Validity(asked, waiting.trust().toNanos());
        pacing.askAgain(
                asked, Math.min(confirmed.renewalInterval(), waiting.recheck().toNanos()));
        // To a holder this is either old news or a store that lost the grant. Neither may extend the hold.
        if (!turn.hasBegun()) {
            state = State.WAITING;
            validity = confirmed;
            term = waiting.term();
            if (!acceptOffer()) {
                line.busy(asked, waiting.holder());
            }
        }
    }

    private void paused(Moment asked, Answer.Paused paused) {
        pacing.askAgain(
                asked,
                Math.min(engine.settings.lease().toNanos() / 4, paused.recheck().toNanos()));
        if (!turn.hasBegun()) {
            state = State.WAITING;
            term = null;
            line.unavailable(asked, new StoreUnavailableException(paused.reason()));
            line.after(() -> engine.events.storePaused(paused.reason()));
        }
    }

    void gone(LossReason reason) {
        if (state == State.HELD) {
            lose(reason);
        } else {
            end();
            line.backOff(PAUSE_AFTER_GONE);
        }
    }

    void failed(StoreRequest question, StoreException failure) {
        if (state != State.LOST && state != State.ENDED && pacing.failed(question.number(), line.now(), validity)) {
            unanswered(question.asked(), failure);
        }
    }

    private void unanswered(Moment asked, StoreException failure) {
        state = state == State.SENT ? State.WAITING : state;
        if (state == State.HELD) {
            return;
        }
        if (failure instanceof StoreSetupException) {
            line.failAll(() -> StoreCalls.restate("", failure));
        } else {
            line.unavailable(asked, failure);
        }
    }

    void offered(long offeredGrant, String offeredTerm) {
        offer = new Offer(offeredGrant, offeredTerm);
        if (state == State.WAITING && !acceptOffer()) {
            ask();
        }
    }

    /** Validity stays as it was: it counts from this client's own last confirmed request, never from a notification. */
    private boolean acceptOffer() {
        if (offer == null || !offer.term().equals(term)) {
            return false;
        }
        grant = offer.grant();
        state = State.GRANTED;
        return true;
    }

    // Holders

    @Nullable
    HoldState holder() {
        return state == State.HELD ? turn.first() : null;
    }

    /** Safe to call outside a step. */
    long validNanos(Moment now) {
        return validity.left(now);
    }

    /** Tells whether some other thread may still be at work under this claim. */
    boolean isInUseBesides(Thread thread) {
        boolean[] inUse = {false};
        line.step(() -> {
            HoldState holder = holder();
            inUse[0] = holder != null && !holder.belongsTo(thread);
        });
        return inUse[0];
    }

    boolean canAdmit() {
        return state == State.GRANTED && validity.isAmple(line.now());
    }

    boolean isSpent(boolean nobodyWaits) {
        return (state == State.WAITING || state == State.GRANTED) && (nobodyWaits || turn.isOver(line.now()));
    }

    HoldState admit(Waiter request) {
        state = State.HELD;
        threadName = request.threadName;
        if (weight > want.weight()) {
            weight = want.weight();
            ask();
        }
        return enter(new HoldState(
                this, request.want, turn.nextToken(grant, line.now()), request.threadName, request.owner));
    }

    HoldState enter(HoldState tenure) {
        return turn.enter(tenure);
    }

    /** The tenure was released, or lost while the claim is still good. */
    void leave(HoldState tenure) {
        if (!turn.leave(tenure)) {
            // Its time ran out while the store was well, so its late release can wait until the lock is really free.
            if (released != null && tenure.timeLeft(line.now()) <= 0) {
                line.settlesWith(released);
            }
            return;
        }
        HoldState staying = turn.first();
        if (staying == null && (state == State.LOST || weight < want.weight())) {
            end();
        } else if (staying == null) {
            state = State.GRANTED;
        } else if (state != State.LOST && staying.want.weight() < weight) {
            weight = staying.want.weight();
            line.detach(this);
            line.settlesWith(ask());
        }
    }

    void checkValidity() {
        if (state == State.HELD && validity.left(line.now()) <= 0) {
            lose(LossReason.NOT_RENEWED);
        }
        HoldState late;
        while (state == State.HELD && (late = turn.outOfTime(line.now())) != null) {
            late.lose(LossReason.MAX_HOLD);
            leave(late);
        }
    }

    private void lose(LossReason reason) {
        state = State.LOST;
        line.detach(this);
        turn.loseAll(reason);
    }

    // The end

    /** Tells any holders that they have lost, and leaves their claim to expire, since they may still be at work. */
    void abandon() {
        if (state == State.HELD || state == State.LOST) {
            turn.loseAll(LossReason.CLOSED);
            forget();
        } else if (state != State.ENDED) {
            end();
        }
    }

    void end() {
        // In this order, so that a closing client sees the claim as either held or on its way out.
        release();
        forget();
    }

    private void release() {
        Claim claim = new Claim(want.name(), id, weight, want.capacity(), "");
        released = new CompletableFuture<>();
        line.after(engine.releaser.prepare(claim, released));
        if (line.isEmpty()) {
            line.settlesWith(released);
        }
    }

    private void forget() {
        state = State.ENDED;
        turn.clear();
        line.detach(this);
        engine.keeper.remove(this);
    }
}
