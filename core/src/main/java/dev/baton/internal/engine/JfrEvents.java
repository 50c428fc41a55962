package dev.baton.internal.engine;

import dev.baton.internal.claims.LockSpec;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** JfrEvents Recorder events. In a JVM that has never recorded, their classes are not even initialised. */
final class JfrEvents {
    private JfrEvents() {}

    @Name("dev.baton.Wait")
    @jdk.jfr.Label("Lock Wait")
    @Category("Baton")
    @Threshold("10 ms")
    static final class Wait extends Event {
        @Nullable
        String name;

        @Nullable
        String kind;

        @Nullable
        String outcome;
    }

    @Name("dev.baton.Hold")
    @jdk.jfr.Label("Lock Hold")
    @Category("Baton")
    @Threshold("10 ms")
    @StackTrace(false)
    static final class Hold extends Event {
        @Nullable
        String name;

        @Nullable
        String kind;

        long token;

        @Nullable
        String holder;

        @Nullable
        String outcome;
    }

    static @Nullable Wait beginWait() {
        if (!FlightRecorder.isInitialized()) {
            return null;
        }
        Wait event = new Wait();
        event.begin();
        return event;
    }

    static @Nullable Hold beginHold() {
        if (!FlightRecorder.isInitialized()) {
            return null;
        }
        Hold event = new Hold();
        event.begin();
        return event;
    }

    static void end(@Nullable Wait event, LockSpec want, String outcome) {
        if (event != null) {
            event.name = want.name();
            event.kind = want.kind().name();
            event.outcome = outcome;
            event.commit();
        }
    }

    static void end(@Nullable Hold event, LockSpec want, long token, String holder, String outcome) {
        if (event != null) {
            event.name = want.name();
            event.kind = want.kind().name();
            event.token = token;
            event.holder = holder;
            event.outcome = outcome;
            event.commit();
        }
    }
}
