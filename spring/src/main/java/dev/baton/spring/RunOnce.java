package dev.baton.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a {@code @Scheduled} method once per tick across all instances. Runs never overlap.
 *
 * <p>The tick of a cron schedule is the scheduled instant, so an instance that fires late finds that the tick has run. A
 * fixed rate or delay runs once per period, by the store's clock. A direct call through the bean is treated like a call
 * from the scheduler. The run has a hold, which affects transactions as that of {@link WithLock} does.
 *
 * <p>Retries, such as those of {@code @Retryable}, happen within the one run. If the method still fails, its exception
 * reaches the scheduler's error handler.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface RunOnce {
    /**
     * The job's name: plain text, in which {@code ${...}} is resolved. The default is the bean's full class name, a dot
     * and the method's name, so renaming either one creates a new job.
     */
    String value() default "";

    /** Makes the other instances wait, and run the tick again if its runner dies. The method must be safe to repeat. */
    boolean rerunIfRunnerDies() default false;
}
