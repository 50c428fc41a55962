package dev.baton.spring.autoconfigure;

import dev.baton.JobRun;
import dev.baton.Owner;
import dev.baton.inspect.ClaimInfo;
import dev.baton.inspect.JobInfo;
import dev.baton.inspect.LatchInfo;
import dev.baton.inspect.LockInfo;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** The endpoint's answer, in types that every JSON mapper writes alike. Tokens are text, since they exceed 2^53. */
final class Views {
    private Views() {}

    public record Listing(List<LockView> locks, List<LatchView> latches, List<JobView> jobs, boolean truncated)
            implements OperationResponseBody {}

    public record LockView(String name, boolean free, List<ClaimView> holders, List<ClaimView> waiters) {
        static LockView of(LockInfo lock) {
            return new LockView(
                    lock.name(),
                    lock.isFree(),
                    lock.holders().stream().map(ClaimView::of).toList(),
                    lock.waiters().stream().map(ClaimView::of).toList());
        }
    }

    public record ClaimView(
            String id,
            String kind,
            OwnerView owner,
            int permits,
            int capacity,
            String since,
            long ageMillis,
            long leaseLeftMillis,
            @Nullable String token,
            boolean revoked,
            int queued,
            List<String> queuedThreads,
            long queuedForMillis,
            @Nullable String waitingFor) {
        static ClaimView of(ClaimInfo claim) {
            return new ClaimView(
                    claim.id(),
                    claim.kind().name().toLowerCase(Locale.ROOT),
                    OwnerView.of(claim.owner()),
                    claim.permits(),
                    claim.capacity(),
                    claim.since().toString(),
                    claim.age().toMillis(),
                    claim.leaseLeft().toMillis(),
                    claim.token().isPresent() ? Long.toString(claim.token().getAsLong()) : null,
                    claim.revoked(),
                    claim.queued(),
                    claim.queuedThreads(),
                    claim.queuedFor().toMillis(),
                    claim.waitingFor().orElse(null));
        }
    }

    public record OwnerView(String application, String host, long pid, String thread) {
        static OwnerView of(Owner owner) {
            return new OwnerView(owner.application(), owner.host(), owner.pid(), owner.thread());
        }
    }

    public record LatchView(String name, int count, int remaining) {
        static LatchView of(LatchInfo latch) {
            return new LatchView(latch.name(), latch.count(), latch.remaining());
        }
    }

    public record JobView(String name, String tick, String started, OwnerView runner, String outcome) {
        static JobView of(JobInfo job) {
            return of(job.name(), job.lastRun());
        }

        static JobView of(String name, JobRun run) {
            return new JobView(
                    name,
                    run.tick().toString(),
                    run.started().toString(),
                    OwnerView.of(run.runner()),
                    run.outcome().name().toLowerCase(Locale.ROOT));
        }
    }
}
