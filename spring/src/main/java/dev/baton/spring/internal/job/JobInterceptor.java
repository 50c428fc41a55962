package dev.baton.spring.internal.job;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.JobResult;
import dev.baton.spring.RunOnce;
import dev.baton.spring.internal.advice.AsyncMethods;
import dev.baton.spring.internal.advice.HoldScope;
import dev.baton.spring.internal.advice.MethodCache;
import dev.baton.spring.internal.observation.Observations;
import dev.baton.spring.internal.observation.Step;
import dev.baton.support.Names;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link RunOnce} method unless another instance has taken its tick. */
public record JobInterceptor(
        MethodCache<RunOnce, ScheduledJob> jobs,
        Supplier<Baton> baton,
        Standbys standbys,
        AsyncMethods asyncMethods,
        Observations observations)
        implements MethodInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(JobInterceptor.class);

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) {
        ScheduledJob job = jobs.get(invocation);
        if (job.returnKind().isAsync()) {
            return asyncMethods.adapt(invocation, job.returnKind(), body -> runAsync(job, body));
        }
        AtomicReference<@Nullable Object> returned = new AtomicReference<>(job.skipped());
        Step step = observations.start("job", job.method());
        try (var scope = step.openScope();
                var standby = standbys.enter(job.reruns())) {
            JobResult result = job.fire(baton.get(), hold -> {
                standby.close();
                try {
                    returned.set(HoldScope.proceed(invocation, hold, false));
                } catch (Throwable failure) {
                    JobInterceptor.<RuntimeException>rethrow(failure);
                }
            });
            report(job, step, result);
            return returned.get();
        } catch (Throwable failure) {
            step.stop("failed", failure);
            throw failure;
        }
    }

    private CompletionStage<?> runAsync(ScheduledJob job, Function<Hold, CompletionStage<?>> body) {
        CompletableFuture<JobResult> run = job.fireAsync(baton.get(), body);
        Step step = observations.start("job", job.method());
        CompletableFuture<JobResult> reported = run.whenComplete((result, failure) -> {
            if (failure == null) {
                report(job, step, result);
            } else if (AsyncMethods.unwrap(failure) instanceof CancellationException) {
                step.stop("cancelled");
            } else {
                step.stop("failed", failure);
                if (!job.returnKind().isReactive()) {
                    // Spring's scheduler logs a publisher's failure, but never looks at a future.
                    LOG.error("The job {} failed", Names.quote(job.name()), AsyncMethods.unwrap(failure));
                }
            }
        });
        // Cancelling the reporting stage itself would skip the report.
        CompletableFuture<JobResult> call = reported.copy();
        call.whenComplete((result, failure) -> run.cancel(false));
        return call;
    }

    /** The job itself logs a warning for the other reasons why a tick may have run nowhere. */
    private static void report(ScheduledJob job, Step step, JobResult result) {
        step.stop(result.name().toLowerCase(Locale.ROOT));
        if (result == JobResult.STILL_RUNNING) {
            LOG.warn("The job {} was skipped because {}", Names.quote(job.name()), result.description());
        } else if (!result.ran()) {
            LOG.debug("The job {} did not run here because {}", Names.quote(job.name()), result.description());
        }
    }

    /** The method's checked exception has to pass through a {@code Consumer}, and reach the scheduler unchanged. */
    @SuppressWarnings("unchecked")
    private static <X extends Throwable> void rethrow(Throwable failure) throws X {
        throw (X) failure;
    }
}
