package dev.baton.internal.engine;

import dev.baton.LossReason;
import dev.baton.internal.codec.Label;
import dev.baton.internal.runtime.Moment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The local holders of one granted claim, who pass it on without a round trip until other processes are due. */
final class Turn {
    /** A token is the grant number times this, plus the number of the pass. */
    static final int PASSES = Label.TOKENS_PER_GRANT;

    static final long LENGTH = TimeUnit.MILLISECONDS.toNanos(20);

    /** One tenure, or a writer's and then the read tenure that its thread took as well. */
    private final List<HoldState> tenures = new ArrayList<>(1);

    private @Nullable Moment start;
    private int admitted;

    boolean hasBegun() {
        return start != null;
    }

    boolean isOver(Moment now) {
        return start != null && (admitted == PASSES || now.since(start) >= LENGTH);
    }

    /** Returns how often the claim has been passed on. */
    int pass() {
        return Math.max(0, admitted - 1);
    }

    long nextToken(long grant, Moment now) {
        start = start == null ? now : start;
        return grant * PASSES + admitted++;
    }

    HoldState enter(HoldState tenure) {
        tenures.add(tenure);
        return tenure;
    }

    /** Returns false if the tenure has left already. */
    boolean leave(HoldState tenure) {
        return tenures.remove(tenure);
    }

    /** Returns the oldest tenure that has not left, lost or not. */
    @Nullable
    HoldState first() {
        return tenures.isEmpty() ? null : tenures.get(0);
    }

    /** Returns the newest tenure that has reached its maximum hold time. */
    @Nullable
    HoldState outOfTime(Moment now) {
        for (int i = tenures.size() - 1; i >= 0; i--) {
            if (tenures.get(i).timeLeft(now) <= 0) {
                return tenures.get(i);
            }
        }
        return null;
    }

    void loseAll(LossReason reason) {
        tenures.forEach(tenure -> tenure.lose(reason));
    }

    void clear() {
        tenures.clear();
    }
}
