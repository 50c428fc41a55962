package dev.baton.internal.runtime;

import dev.baton.Baton;
import dev.baton.LossReason;
import dev.baton.support.AsyncLogger;
import dev.baton.support.Names;
import dev.baton.support.PeriodicTask;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;

/** Logs lost holds. One pause or outage can end thousands of holds, so losses that come together get one message. */
final class LossLog {
    private static final Logger LOG = AsyncLogger.of(Baton.class);
    private static final long QUIET_TIME = TimeUnit.MILLISECONDS.toNanos(500);

    /** A steady stream of losses is summed up after this many checks. */
    private static final int MAX_CHECKS = 20;

    private static final int MAX_EXAMPLES = 5;

    private final PeriodicTask check;
    private final Map<LossReason, Integer> counts = new EnumMap<>(LossReason.class);
    private final List<String> examples = new ArrayList<>();
    private volatile int total;
    private int totalAtLastCheck;
    private int checks;

    LossLog(Scheduler scheduler) {
        check = new PeriodicTask(scheduler::schedule, () -> total > 0, () -> QUIET_TIME, this::flushIfQuiet);
    }

    synchronized void add(String name, String thread, LossReason reason) {
        counts.merge(reason, 1, Integer::sum);
        if (examples.size() < MAX_EXAMPLES) {
            examples.add(Names.quote(name) + " of thread " + Names.quote(thread));
        }
        total = total + 1;
        check.start();
    }

    private synchronized void flushIfQuiet() {
        if (total == totalAtLastCheck || ++checks >= MAX_CHECKS) {
            flush();
        }
        totalAtLastCheck = total;
    }

    synchronized void flush() {
        if (total == 1) {
            LossReason reason = counts.keySet().iterator().next();
            LOG.warn("The hold on {} was lost because {}.", examples.get(0), reason.description());
        } else if (total > 1) {
            String reasons = counts.entrySet().stream()
                    .map(count -> count.getValue() + " where " + count.getKey().description())
                    .collect(Collectors.joining(", "));
            LOG.warn("{} holds were lost: {}. They include {}.", total, reasons, String.join(", ", examples));
        }
        counts.clear();
        examples.clear();
        total = 0;
        checks = 0;
    }
}
