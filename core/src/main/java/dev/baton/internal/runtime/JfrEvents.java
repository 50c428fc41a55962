package dev.baton.internal.runtime;

import dev.baton.LockKind;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** Flight Recorder events. In a JVM that has never recorded, their classes are not even initialised. */
public final class JfrEvents {
    private JfrEvents() {}

    @Name("dev.baton.Wait")
    @jdk.jfr.Label("Lock Wait")
    @Category("Baton")
    @Threshold("10 ms")
    public static final class Wait extends Event {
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
    public static final class Hold extends Event {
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

    public static @Nullable Wait beginWait() {
        if (!FlightRecorder.isInitialized()) {
            return null;
        }
        Wait event = new Wait();
        event.begin();
        return event;
    }

    public static @Nullable Hold beginHold() {
        if (!FlightRecorder.isInitialized()) {
            return null;
        }
        Hold event = new Hold();
        event.begin();
        return event;
    }

    public static void end(@Nullable Wait event, String name, LockKind kind, String outcome) {
        if (event != null) {
            event.name = name;
            event.kind = kind.name();
            event.outcome = outcome;
            event.commit();
        }
    }

    public static void end(
            @Nullable Hold event, String name, LockKind kind, long token, String holder, String outcome) {
        if (event != null) {
            event.name = name;
            event.kind = kind.name();
            event.token = token;
            event.holder = holder;
            event.outcome = outcome;
            event.commit();
        }
    }
}
