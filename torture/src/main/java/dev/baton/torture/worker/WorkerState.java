package dev.baton.torture.worker;

import dev.baton.torture.history.Event;
import dev.baton.torture.history.Event.KeepingHold;
import dev.baton.torture.history.Event.Misbehaved;
import dev.baton.torture.history.Journal;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;

/** What the threads of one worker share: its plan, its journal and the commands in force. */
final class WorkerState {
    final HostFaults host = new HostFaults();

    private final Plan plan;
    private final Journal journal;
    private final AtomicLong holds = new AtomicLong();
    private final Set<String> namesToKeep = new HashSet<>();
    private volatile Object round = new Object();
    private volatile boolean over;

    WorkerState(Plan plan, Journal journal) {
        this.plan = plan;
        this.journal = journal;
    }

    Plan plan() {
        return plan;
    }

    String worker() {
        return plan.worker();
    }

    long now() {
        return journal.now();
    }

    Instant trueTime() {
        return Instant.ofEpochMilli(plan.originMillis()).plusNanos(now());
    }

    /** Records an event that happens now. */
    void record(LongFunction<Event> eventAt) {
        host.awaitMemory();
        append(eventAt.apply(now()));
    }

    void append(Event event) {
        journal.append(event);
    }

    void reportMisbehaviour(String what) {
        record(at -> new Misbehaved(at, worker(), what));
    }

    String nextHoldId() {
        return worker() + "/" + holds.incrementAndGet();
    }

    synchronized void keepNextHold(String name) {
        namesToKeep.add(name);
    }

    /** Accepts any command to keep one of these names, and returns a test of whether that command still applies. */
    synchronized BooleanSupplier startKeeping(Collection<String> names) {
        Object current = round;
        boolean keep = false;
        for (String name : names) {
            if (namesToKeep.remove(name)) {
                record(at -> new KeepingHold(at, worker(), name));
                keep = true;
            }
        }
        return keep ? () -> round.equals(current) : () -> false;
    }

    synchronized void stopKeeping() {
        namesToKeep.clear();
        round = new Object();
    }

    void end() {
        over = true;
    }

    boolean isOver() {
        return over;
    }
}
