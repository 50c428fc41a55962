package dev.baton.internal.claims;

import dev.baton.LimitExceededException;
import dev.baton.LossReason;
import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.runtime.ClientContext;
import dev.baton.internal.runtime.Futures;
import dev.baton.internal.runtime.Moment;
import dev.baton.internal.runtime.StoreCalls;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The life of one claim, as its client sees it. Unless a method says otherwise, it runs inside a step of its queue.
 *
 * <pre>
 * UNSENT -> SENT -> WAITING -> GRANTED <-> HELD -> LOST
 *    |        |        |          |                 |
 *    +--------+--------+----------+-----------------+---> ENDED
 * </pre>
 *
 * <p>Each id is claimed only once. If a claim disappears from the store, its waiters get a new claim with a new id, so a
 * late message about the old claim cannot be mistaken for one about the new claim.
 */
final class ClaimState {
    private static final long PAUSE_AFTER_GONE = TimeUnit.MILLISECONDS.toNanos(5);

    private enum State {
        /** The claim waits in the {@link ClaimSender}, and the store does not know it yet. */
        UNSENT,
        /** The claim is on its way. A release could overtake it, so it is not withdrawn before the answer. */
        SENT,
        /** The claim is in the store's queue, or its fate is unknown after a failure. */
        WAITING,
        GRANTED,
        HELD,
        /** Its holders have been told of the loss. It is not renewed, but keeps others out until it expires. */
        LOST,
        ENDED
    }

    /** A notification of a grant. It is believed only together with an answer from the same term of the store. */
    private record Notification(long grant, String term, int waiting) {}

    final LocalQueue queue;
    final String id;
    final RenewalSchedule schedule;
    final Turn turn;
    private final ClientContext context;
    private final ClaimSender sender;
    private final LeaseRenewer renewer;
    private final ClaimReleaser releaser;
    private final TurnPolicy policy;
    private final LockSpec spec;
    private final ClaimHolders holders;

    private volatile State state = State.UNSENT;
    private volatile Validity validity;

    /** When the last request was sent that the store answered. The claim lasts at least a lease from then. */
    private Moment extendedAt;

    private int weight;
    private boolean delayed;
    private long grant;
    private @Nullable String term;
    private @Nullable Notification notification;
    private @Nullable CompletableFuture<?> release;

    ClaimState(
            LocalQueue queue,
            ClientContext context,
            ClaimSender sender,
            LeaseRenewer renewer,
            ClaimReleaser releaser,
            TurnPolicy policy) {
        this.queue = queue;
        this.context = context;
        this.sender = sender;
        this.renewer = renewer;
        this.releaser = releaser;
        this.policy = policy;
        this.id = context.identity().nextId();
        this.spec = queue.spec;
        this.weight = spec.weight() + spec.reserved();
        this.turn = new Turn(policy, queue.now());
        this.holders = new ClaimHolders(context.identity());
        this.validity = Validity.none(queue.now());
        this.extendedAt = queue.now();
        this.schedule = new RenewalSchedule(context, renewer, queue.now());
    }

    // Requests to the store

    void start() {
        try {
            if (sender.hasRoom()) {
                send();
            } else {
                delayed = true;
                sender.delay(this);
                queue.after(sender::sendDelayed);
            }
        } catch (OutOfMemoryError e) {
            forget();
            throw e;
        }
    }

    void send() {
        if (state == State.UNSENT) {
            StoreRequest request = newRequest();
            boolean mayQueue = !queue.waiters().allOverdue();
            extendedAt = queue.now();
            renewer.add(this);
            queue.after(() -> sender.send(request, mayQueue));
            moveTo(State.SENT);
        }
    }

    private void moveTo(State next) {
        State before = state;
        state = next;
        if (next == State.SENT) {
            sender.started();
        } else if (before == State.SENT && sender.finished()) {
            queue.after(sender::sendDelayed);
        }
    }

    boolean isDelayedByOtherClaims() {
        return delayed && (state == State.UNSENT || state == State.SENT) && sender.isStoreAnswering();
    }

    void renewUnlessRenewing() {
        if (isRenewable() && !schedule.isAwaitingAnswer()) {
            renew();
        }
    }

    /** The store has hinted at a change. An answer that is on its way may be older than the hint, so this asks anyway. */
    void wake() {
        if (state == State.SENT) {
            schedule.renewSoon();
        } else if (isRenewable()) {
            renew();
        }
    }

    void wakeIfWaiting() {
        if (state == State.SENT || state == State.WAITING) {
            schedule.renewSoon();
        }
    }

    CompletableFuture<?> renew() {
        StoreRequest request = newRequest();
        queue.after(() -> renewer.renew(List.of(request)));
        return request.settled();
    }

    private StoreRequest newRequest() {
        long number = schedule.sent(queue.now(), validity);
        String label =
                holders.label(spec, turn.pass(), schedule.beat(), queue.waiters(), queue.isServedBy(this), queue.now());
        return new StoreRequest(this, number, toClaim(label), queue.now(), new CompletableFuture<>());
    }

    private Claim toClaim(String label) {
        return new Claim(spec.name(), id, weight, spec.capacity(), label);
    }

    /** The regular check by the {@link LeaseRenewer}. A renewal that is due goes into {@code batch}, if there is one. */
    void tick(@Nullable List<StoreRequest> batch) {
        Moment now = queue.now();
        checkValidity();
        if (state == State.HELD) {
            holders.copy().forEach(HoldState::tick);
        } else if (state == State.LOST && validity.hasRunOut(now)) {
            end();
        }
        if (isOver()) {
            return;
        }
        Moment silentSince = schedule.checkTimeout(now, validity);
        if (silentSince != null) {
            StoreException silence = context.calls().silence();
            queue.after(() -> context.events().storeFailed(silence));
            unanswered(silentSince, silence);
        }
        if (isRenewable() && (schedule.isDue(now) || holders.isLabelOutdated(schedule.quietFor(now)))) {
            if (batch != null) {
                batch.add(newRequest());
            }
        } else if (!holders.showsLongWait()) {
            schedule.skipTicks(now, state == State.HELD ? validity.left(now) : Long.MAX_VALUE);
        }
    }

    private boolean isRenewable() {
        return state == State.WAITING || state == State.GRANTED || state == State.HELD;
    }

    private boolean isOver() {
        return state == State.LOST || state == State.ENDED;
    }

    // Answers from the store

    void answered(StoreRequest request, Answer answer) {
        Moment asked = request.sentAt();
        checkValidity();
        if (state == State.ENDED && request.isFirst() && !(answer instanceof Answer.Busy)) {
            sendRelease(); // The claim took so long that its release may have arrived first.
        }
        if (isOver() || !schedule.answered(request.number())) {
            return;
        }
        if (state == State.SENT) {
            policy.measuredRoundTrip(queue.now().since(asked));
            sender.answered(queue.now());
            moveTo(State.WAITING);
        }
        // A promoted replica with a slow clock may still have a grant that its primary has given to someone else.
        boolean mayHaveExpired = new Validity(extendedAt, context.leaseNanos()).left(queue.now()) <= 0;
        extendedAt = asked;
        if (answer instanceof Answer.Granted granted && !mayHaveExpired) {
            granted(asked, granted);
        } else if (answer instanceof Answer.Waiting waiting) {
            waiting(asked, waiting);
        } else if (answer instanceof Answer.Paused paused) {
            paused(asked, paused);
        } else if (answer instanceof Answer.Busy busy && !turn.hasBegun()) {
            queue.busy(this, asked, busy.holder());
            forget();
            queue.backOff(busy.backOff().toNanos());
        } else if (answer instanceof Answer.Mismatch mismatch && !turn.hasBegun()) {
            forget();
            queue.failAll(() -> spec.mismatch(mismatch.capacity()));
        } else {
            gone(answer instanceof Answer.Revoked ? LossReason.REVOKED : LossReason.FORGOTTEN);
        }
        if (!(answer instanceof Answer.Paused)) {
            context.events().storeAnswered();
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
        turn.counted(granted.waiting(), asked);
        schedule.renewAfter(asked, confirmed.renewalInterval());
        if (state != State.HELD) {
            moveTo(State.GRANTED);
            if (!confirmed.hasEnoughTime(asked)) {
                queue.unavailable(
                        asked,
                        new StoreUnavailableException(
                                "The lock was granted, but the store could not confirm it for long enough"));
            }
        }
    }

    // To a claim that has been held, "waiting" and "paused" are either old news or come from a store that has lost the
    // grant. Neither may extend its validity.

    private void waiting(Moment asked, Answer.Waiting waiting) {
        Validity confirmed = new Validity(asked, waiting.trust().toNanos());
        schedule.renewAfter(
                asked, Math.min(confirmed.renewalInterval(), waiting.recheck().toNanos()));
        if (!turn.hasBegun()) {
            moveTo(State.WAITING);
            validity = confirmed;
            term = waiting.term();
            turn.queued();
            if (!acceptNotification()) {
                queue.busy(this, asked, waiting.holder());
            }
        }
    }

    private void paused(Moment asked, Answer.Paused paused) {
        schedule.renewAfter(
                asked, Math.min(context.leaseNanos() / 4, paused.recheck().toNanos()));
        if (!turn.hasBegun()) {
            moveTo(State.WAITING);
            term = null;
            queue.paused(asked, paused);
            queue.after(() -> context.events().storePaused(paused.reason()));
        }
    }

    void gone(LossReason reason) {
        if (state == State.HELD) {
            lose(reason);
        } else if (!isOver()) {
            end();
            queue.backOff(PAUSE_AFTER_GONE);
        }
    }

    void failed(StoreRequest request, Throwable error) {
        if (request.isFirst() && state == State.SENT && error instanceof LimitExceededException refusal) {
            end();
            queue.refused(refusal);
            return;
        }
        StoreException failure = Futures.storeFailure(error);
        queue.after(() -> context.events().storeFailed(failure));
        if (!isOver() && schedule.failed(request.number(), queue.now(), validity)) {
            unanswered(request.sentAt(), failure);
        }
    }

    private void unanswered(Moment asked, StoreException failure) {
        if (state == State.SENT) {
            moveTo(State.WAITING);
        }
        if (state != State.HELD && failure instanceof StoreSetupException) {
            queue.failAll(() -> StoreCalls.restate("", failure));
        } else if (state != State.HELD) {
            queue.unavailable(asked, failure);
        }
    }

    void notified(long notifiedGrant, String notifiedTerm, int waiting) {
        notification = new Notification(notifiedGrant, notifiedTerm, waiting);
        if (state == State.WAITING && !acceptNotification()) {
            renew();
        } else if (notifiedGrant == grant && (waiting > 0 || !turn.isCounted())) {
            turn.counted(waiting, queue.now());
        }
    }

    /** The validity stays as it is. It counts from this client's last confirmed request, never from a notification. */
    private boolean acceptNotification() {
        if (notification == null || !notification.term().equals(term)) {
            return false;
        }
        grant = notification.grant();
        turn.counted(notification.waiting(), queue.now());
        moveTo(State.GRANTED);
        return true;
    }

    // Holders

    /** May be called outside a step. */
    boolean isHeld() {
        return state == State.HELD;
    }

    /** May be called outside a step. */
    long validNanos(Moment now) {
        return validity.left(now);
    }

    /** Must be called outside a step. */
    boolean hasHoldsBesides(Thread thread) {
        boolean[] found = {false};
        queue.step(() -> found[0] = state == State.HELD && holders.anyBesides(thread));
        return found[0];
    }

    String holderThread() {
        return holders.first().threadName;
    }

    boolean canAdmit() {
        return state == State.GRANTED && validity.hasEnoughTime(queue.now());
    }

    boolean canAdmitAnotherReader() {
        return validity.hasEnoughTime(queue.now()) && !turn.isOver(queue.now(), queue.waiters());
    }

    HoldState admit(Waiter waiter) {
        long token = turn.nextToken(grant, spec.sharesClaim(), queue.now());
        if (weight > spec.weight()) {
            queue.after(() -> queue.step(this::wake)); // The renewal gives the reserved weight back.
            weight = spec.weight();
        } else if (turn.needsRecount(queue.now()) && !schedule.isAwaitingAnswer()) {
            queue.after(() -> queue.step(this::renewUnlessRenewing));
        }
        HoldState hold = addHolder(spec, token, waiter.threadName, waiter.owner);
        moveTo(State.HELD);
        return hold;
    }

    HoldState addHolder(LockSpec heldAs, long token, String threadName, @Nullable HoldOwner owner) {
        HoldState hold = new HoldState(this, context, heldAs, token, threadName, owner);
        holders.add(hold);
        return hold;
    }

    /** The hold was released, or it was lost while the claim is still good. */
    void removeHolder(HoldState hold) {
        if (!holders.contains(hold)) {
            // A hold that reached its maximum time has left already. Its owner still waits until the lock is free.
            if (release != null && hold.lossReason() == LossReason.MAX_HOLD) {
                queue.completeWith(release);
            }
        } else if (holders.size() > 1) {
            holders.remove(hold);
            downgradeIfOnlyReading();
        } else if (state != State.LOST && queue.takeBack(this)) {
            holders.remove(hold);
            moveTo(State.GRANTED);
        } else {
            end();
        }
    }

    private void downgradeIfOnlyReading() {
        if (state != State.LOST && holders.first().spec.weight() < weight) {
            weight = holders.first().spec.weight();
            queue.detach(this);
            queue.completeWith(renew());
        }
    }

    void checkValidity() {
        if (state == State.HELD && validity.left(queue.now()) <= 0) {
            lose(LossReason.NOT_RENEWED);
        }
    }

    private void lose(LossReason reason) {
        queue.detach(this);
        holders.copy().forEach(hold -> hold.lose(reason));
        moveTo(State.LOST);
    }

    // The end

    /** Gives up a claim that nobody needs. One that is on its way is kept until its answer starts another step. */
    void withdraw() {
        if (state != State.SENT) {
            end();
        }
    }

    /** Tells any holders that they have lost, and leaves their claim to expire, since they may still be at work. */
    void abandon() {
        if (state == State.HELD || state == State.LOST) {
            lose(LossReason.CLOSED);
            forget();
        } else if (state != State.ENDED) {
            end();
        }
    }

    void end() {
        // The order matters: a client that is closing must always find the claim in the registry or in the releaser.
        if (state != State.UNSENT) {
            sendRelease();
        }
        forget();
    }

    private void sendRelease() {
        ClaimReleaser.Release prepared = releaser.prepare(toClaim(""));
        release = prepared.confirmed;
        queue.after(prepared::send);
        queue.releasing(prepared.confirmed);
    }

    private void forget() {
        holders.clear();
        queue.detach(this);
        renewer.remove(this);
        moveTo(State.ENDED);
    }
}
