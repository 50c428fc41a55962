package dev.baton.internal.claims;

import dev.baton.internal.codec.Label;
import org.jspecify.annotations.Nullable;

/** The thread that holds belong to. Their claims end when it dies, and tell other processes what it waits for. */
public final class HoldOwner {
    /** A wait that has lasted long enough to be part of a deadlock. */
    public static final class LongWait {
        public final String id;
        public final Waiter waiter;

        /** Whether the wait seems to be part of a cycle, so that the labels that show it must be kept fresh. */
        public volatile boolean inCycle;

        public LongWait(String id, Waiter waiter) {
            this.id = id;
            this.waiter = waiter;
        }

        public Label.Stall toStall(long beat) {
            return new Label.Stall(id, waiter.spec.name(), waiter.spec.exclusive(), beat);
        }
    }

    public final Thread thread = Thread.currentThread();
    public volatile @Nullable LongWait longWait;
}
