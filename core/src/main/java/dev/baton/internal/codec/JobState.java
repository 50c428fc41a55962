package dev.baton.internal.codec;

import dev.baton.JobRun.Outcome;
import dev.baton.Owner;
import dev.baton.spi.StoredClaim;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The value of a job's cell: its latest run. Times are epoch milliseconds.
 *
 * @param token the token of the run's hold, which tells a live runner from a dead one
 */
public record JobState(long tick, long started, Owner runner, long token, Outcome outcome) {
    public static final String KEY_PREFIX = "job:";

    private static final long DAY = TimeUnit.DAYS.toMillis(1);

    public static @Nullable JobState read(@Nullable String value) {
        return value == null ? null : parse(value);
    }

    public static JobState parse(String value) {
        Fields fields = new Fields(value);
        return new JobState(
                fields.number("tick"),
                fields.number("at"),
                Label.owner(fields),
                fields.number("token"),
                Outcome.valueOf(fields.text("outcome")));
    }

    public String write() {
        return Label.start(Label.processFields(runner.application(), runner.host(), runner.pid()), runner.thread())
                .add("tick", tick)
                .add("at", started)
                .add("token", token)
                .add("outcome", outcome.name())
                .toString();
    }

    /**
     * Returns the tick that later ones must follow. Release 0.1.0 accepted ticks far in the future, which would stop the
     * job from running. No wrong time zone explains more than a day, so such a run counts from its start.
     */
    public long plausibleTick() {
        return tick - started > DAY ? started : tick;
    }

    public JobState with(Outcome newOutcome) {
        return new JobState(tick, started, runner, token, newOutcome);
    }

    public boolean isUnfinished() {
        return outcome == Outcome.RUNNING;
    }

    /** Tells whether the runner's claim is among these. */
    public boolean isHeldIn(List<StoredClaim> queue) {
        return queue.stream().anyMatch(stored -> stored.grant() == token / Label.TOKENS_PER_GRANT);
    }
}
