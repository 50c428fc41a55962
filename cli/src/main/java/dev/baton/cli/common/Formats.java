package dev.baton.cli.common;

import dev.baton.JobRun;
import dev.baton.LockKind;
import dev.baton.Owner;
import dev.baton.inspect.ClaimInfo;
import dev.baton.inspect.LatchInfo;
import dev.baton.inspect.LockInfo;
import dev.baton.terminal.Style;
import dev.baton.terminal.Table;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** How the subcommands write locks, runs and times. The caller must still escape what these methods return. */
public final class Formats {
    private Formats() {}

    /** Returns an empty table for {@link #addLock}. */
    public static Table lockTable() {
        return new Table("NAME", "KIND", "HELD FOR", "WAITING", "LONGEST WAIT", "HOLDER");
    }

    public static void addLock(Table table, LockInfo lock) {
        List<ClaimInfo> holders = lock.holders();
        boolean revoked = holders.stream().anyMatch(ClaimInfo::revoked);
        String others = holders.size() > 1 ? " and " + (holders.size() - 1) + " more" : "";
        table.add(
                revoked ? Style.RED : waitingThreads(lock) == 0 ? Style.PLAIN : Style.YELLOW,
                lock.name(),
                claims(lock).findFirst().map(Formats::kind).orElse("-"),
                holders.isEmpty() ? "-" : time(oldest(holders)),
                Long.toString(waitingThreads(lock)),
                waitingThreads(lock) == 0 ? "-" : time(longestWait(lock)),
                holders.isEmpty() ? "-" : process(holders.get(0).owner()) + others + (revoked ? ", revoked" : ""));
    }

    /** Counts each waiting claim, and the threads that queue behind any claim inside its process. */
    public static long waitingThreads(LockInfo lock) {
        return lock.waiters().size() + claims(lock).mapToLong(ClaimInfo::queued).sum();
    }

    public static Duration longestWait(LockInfo lock) {
        return claims(lock)
                .map(ClaimInfo::queuedFor)
                .reduce(oldest(lock.waiters()), BinaryOperator.maxBy(Duration::compareTo));
    }

    public static Duration oldest(List<ClaimInfo> claims) {
        return claims.stream().map(ClaimInfo::age).max(Duration::compareTo).orElse(Duration.ZERO);
    }

    private static Stream<ClaimInfo> claims(LockInfo lock) {
        return Stream.concat(lock.holders().stream(), lock.waiters().stream());
    }

    public static String kind(ClaimInfo claim) {
        return claim.kind() == LockKind.SEMAPHORE ? "semaphore of " + claim.capacity() : word(claim.kind());
    }

    public static String process(Owner owner) {
        return owner.application() + " on " + owner.host() + ", pid " + owner.pid();
    }

    public static String run(JobRun run) {
        return word(run.outcome()) + ", started " + instant(run.started()) + " for the tick " + instant(run.tick())
                + " by " + process(run.runner());
    }

    public static String latch(LatchInfo latch) {
        return latch.remaining() + " of " + latch.count() + " count-downs remain";
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    public static String instant(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** Writes a duration in at most two units, which is enough to compare ages quickly. */
    public static String time(Duration time) {
        if (time.toMinutes() < 1) {
            return String.format(Locale.ROOT, "%d.%ds", time.toSeconds(), time.toMillisPart() / 100);
        }
        if (time.toHours() < 1) {
            return String.format(Locale.ROOT, "%dm%02ds", time.toMinutes(), time.toSecondsPart());
        }
        return time.toDays() < 1
                ? String.format(Locale.ROOT, "%dh%02dm", time.toHours(), time.toMinutesPart())
                : String.format(Locale.ROOT, "%dd%02dh", time.toDays(), time.toHoursPart());
    }
}
