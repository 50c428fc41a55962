package dev.baton.internal.codec;

import dev.baton.JobRun;
import dev.baton.JobRun.Outcome;
import dev.baton.Owner;
import dev.baton.spi.StoredClaim;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The value of a job's cell: its latest run.
 *
 * @param token that of the run's hold, by which a live runner is told from a dead one
 */
public record JobState(long tick, long started, Owner runner, long token, Outcome outcome) {
    public static final String KEY_PREFIX = "job:";

    public static @Nullable JobState read(@Nullable String value) {
        if (value == null) {
            return null;
        }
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

    public JobState with(Outcome newOutcome) {
        return new JobState(tick, started, runner, token, newOutcome);
    }

    public boolean isUnfinished() {
        return outcome == Outcome.RUNNING;
    }

    public boolean isHeldIn(List<StoredClaim> queue) {
        return queue.stream().anyMatch(stored -> stored.grant() == token / Label.TOKENS_PER_GRANT);
    }

    public JobRun toRun() {
        return new JobRun(Instant.ofEpochMilli(tick), Instant.ofEpochMilli(started), runner, outcome);
    }
}
