package dev.baton.spring.internal.job;

import dev.baton.Baton;
import dev.baton.spring.RunOnce;
import dev.baton.spring.internal.advice.HoldScope;
import dev.baton.spring.internal.advice.MethodCache;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link RunOnce} method if its tick falls to this instance. */
public final class JobInterceptor implements MethodInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(JobInterceptor.class);

    private final MethodCache<RunOnce, ScheduledJob> jobs;
    private final Supplier<Baton> baton;

    public JobInterceptor(MethodCache<RunOnce, ScheduledJob> jobs, Supplier<Baton> baton) {
        this.jobs = jobs;
        this.baton = baton;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) {
        ScheduledJob plan = jobs.get(invocation);
        boolean ran = plan.fire(baton.get(), hold -> {
            try {
                HoldScope.proceed(invocation, hold, false);
            } catch (Throwable failure) {
                JobInterceptor.<RuntimeException>rethrow(failure);
            }
        });
        if (!ran) {
            LOG.debug("Skipped the job {}: its tick was taken, or an earlier run is not over", plan.name());
        }
        return null;
    }

    /** The method's checked exception has to pass through a {@code Consumer}, and reach the scheduler as it is. */
    @SuppressWarnings("unchecked")
    private static <X extends Throwable> void rethrow(Throwable failure) throws X {
        throw (X) failure;
    }
}
