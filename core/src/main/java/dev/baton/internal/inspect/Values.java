package dev.baton.internal.inspect;

import dev.baton.JobRun;
import dev.baton.LockKind;
import dev.baton.Owner;
import dev.baton.inspect.ClaimInfo;
import dev.baton.inspect.JobInfo;
import dev.baton.inspect.LatchInfo;
import dev.baton.inspect.LockInfo;
import dev.baton.inspect.NameInfo;
import dev.baton.internal.codec.Fields;
import dev.baton.internal.codec.JobState;
import dev.baton.internal.codec.Label;
import dev.baton.internal.codec.LatchState;
import dev.baton.spi.Cell;
import dev.baton.spi.StoredClaim;
import dev.baton.support.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The implementations of the values that an inspector returns. */
final class Values {
    private Values() {}

    record ClaimValue(
            String id,
            LockKind kind,
            Owner owner,
            int permits,
            int capacity,
            Instant since,
            Duration age,
            Duration leaseLeft,
            OptionalLong token,
            boolean revoked,
            int queued,
            List<String> queuedThreads,
            Duration queuedFor,
            Optional<String> waitingFor)
            implements ClaimInfo {}

    record LockValue(String name, List<ClaimInfo> holders, List<ClaimInfo> waiters) implements LockInfo {}

    record LatchValue(String name, int count, int remaining) implements LatchInfo {}

    record RunValue(Instant tick, Instant started, Owner runner, JobRun.Outcome outcome) implements JobRun {}

    record JobValue(String name, JobRun lastRun) implements JobInfo {}

    record NameValue(LockInfo lock, Optional<LatchInfo> latch, Optional<JobRun> lastRun, Optional<Duration> cooldown)
            implements NameInfo {}

    static LockInfo lock(String name, List<StoredClaim> queue) {
        List<ClaimInfo> holders = new ArrayList<>();
        List<ClaimInfo> waiters = new ArrayList<>();
        queue.forEach(stored -> (stored.grant() == 0 ? waiters : holders).add(claim(stored)));
        return new LockValue(name, List.copyOf(holders), List.copyOf(waiters));
    }

    private static ClaimInfo claim(StoredClaim stored) {
        Label label = Label.read(stored.claim().label());
        boolean semaphore = label.kind() == LockKind.SEMAPHORE;
        return new ClaimValue(
                stored.claim().id(),
                label.kind(),
                label.owner(),
                semaphore ? numberOr(stored, "m", stored.claim().weight()) : 0,
                semaphore ? numberOr(stored, "c", stored.claim().capacity()) : 0,
                stored.since(),
                Durations.cap(Duration.between(stored.since(), stored.now())),
                stored.leaseLeft(),
                stored.grant() == 0
                        ? OptionalLong.empty()
                        : OptionalLong.of(stored.grant() * Label.TOKENS_PER_GRANT + label.pass()),
                stored.revoked(),
                label.queued(),
                label.queuedThreads(),
                Duration.ofMillis(label.queuedMillis()),
                Optional.ofNullable(label.stall()).map(Label.Stall::name));
    }

    /** A resizable semaphore has its real permits and capacity in the label. */
    private static int numberOr(StoredClaim stored, String key, int otherwise) {
        int number = (int) new Fields(stored.claim().label()).number(key);
        return number == 0 ? otherwise : number;
    }

    static Optional<LatchInfo> latch(Cell cell) {
        String name = cell.key().substring(LatchState.KEY_PREFIX.length());
        return Optional.ofNullable(LatchState.read(cell.value()))
                .map(state -> new LatchValue(name, state.count(), state.remaining()));
    }

    static JobRun run(JobState state) {
        return new RunValue(
                Instant.ofEpochMilli(state.tick()),
                Instant.ofEpochMilli(state.started()),
                state.runner(),
                state.outcome());
    }
}
