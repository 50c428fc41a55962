package dev.baton.spring.internal.job;

import static org.springframework.util.Assert.isTrue;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.Job;
import dev.baton.JobResult;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Inspector;
import dev.baton.spring.RunOnce;
import dev.baton.spring.internal.advice.AnnotatedMethod;
import dev.baton.spring.internal.advice.ReturnKind;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import java.lang.reflect.Array;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.scheduling.support.CronExpression;
import org.springframework.util.StringUtils;

/**
 * One method's {@link RunOnce}, with its schedule read as Spring's scheduler reads it.
 *
 * @param period the fixed rate or delay, or null if the schedule is cron
 */
public record ScheduledJob(
        AnnotatedMethod method,
        ReturnKind returnKind,
        String name,
        boolean reruns,
        @Nullable Duration period,
        CronTicks ticks) {
    public static ScheduledJob of(AnnotatedMethod method, RunOnce job, ConfigurableBeanFactory beans) {
        ReturnKind returnKind = ReturnKind.of(method, false);
        Set<Scheduled> schedules =
                AnnotatedElementUtils.getMergedRepeatableAnnotations(method.method(), Scheduled.class, Schedules.class);
        if (schedules.isEmpty()) {
            schedules = AnnotatedElementUtils.findMergedRepeatableAnnotations(
                    method.method(), Scheduled.class, Schedules.class);
        }
        isTrue(!schedules.isEmpty(), "it needs @Scheduled beside it. For work without a schedule, use @WithLock");

        EmbeddedValueResolver resolver = new EmbeddedValueResolver(beans);
        UnaryOperator<String> values = text -> Objects.requireNonNullElse(resolver.resolveStringValue(text), "")
                .strip();
        List<CronTicks.Cron> crons = new ArrayList<>();
        Duration period = null;
        for (Scheduled schedule : schedules) {
            String cron = values.apply(schedule.cron());
            if (cron.isEmpty()) {
                isTrue(schedules.size() == 1, "a fixed rate or delay must be its only schedule");
                period = period(schedule, values);
            } else if (!cron.equals(Scheduled.CRON_DISABLED)) {
                crons.add(new CronTicks.Cron(CronExpression.parse(cron), zone(values.apply(schedule.zone()))));
            }
        }
        String name = job.value().isEmpty() ? method.toString() : beans.resolveEmbeddedValue(job.value());
        return new ScheduledJob(
                method,
                returnKind,
                Names.check(String.valueOf(name)),
                job.rerunIfRunnerDies(),
                period,
                new CronTicks(crons, Instant.now()));
    }

    private static ZoneId zone(String zone) {
        return zone.isEmpty()
                ? ZoneId.systemDefault()
                : StringUtils.parseTimeZoneString(zone).toZoneId();
    }

    private static Duration period(Scheduled schedule, UnaryOperator<String> values) {
        var unit = schedule.timeUnit().toChronoUnit();
        String text = values.apply(schedule.fixedRateString()) + values.apply(schedule.fixedDelayString());
        Duration period = text.isEmpty()
                ? Duration.of(Math.max(schedule.fixedRate(), schedule.fixedDelay()), unit)
                : parse(text, unit);
        isTrue(period.toMillis() > 0, "its schedule needs a cron expression, or a fixed rate or delay of at least 1ms");
        return period;
    }

    /** Spring 6.1 has no public parser for these. It reads a bare number in the schedule's unit. */
    private static Duration parse(String text, ChronoUnit unit) {
        if (text.matches("\\d+")) {
            return Duration.of(Long.parseLong(text), unit);
        }
        return text.matches("(?i)\\d+[nu]s") ? DurationStyle.detectAndParse(text) : Durations.parse(text);
    }

    JobResult fire(Baton baton, Consumer<Hold> body) {
        Job job = jobIn(baton);
        if (period != null) {
            return job.tryRunPer(period, body);
        }
        try {
            awaitEndOfPause(baton);
            return job.tryRun(ticks.firedAt(Instant.now()), body);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            return JobResult.INTERRUPTED;
        } finally {
            ticks.finishedAt(Instant.now());
        }
    }

    /** The scheduler does not wait for this call, so it goes on firing during a pause, and the job keeps the latest tick. */
    CompletableFuture<JobResult> fireAsync(Baton baton, Function<Hold, CompletionStage<?>> body) {
        if (period != null) {
            return jobIn(baton).tryRunPerAsync(period, body);
        }
        Instant now = Instant.now();
        Instant tick = ticks.firedAt(now);
        ticks.finishedAt(now);
        return jobIn(baton).tryRunAsync(tick, body);
    }

    /** The scheduler ignores a job's result, so a skipped tick can give zero for a number. */
    @Nullable
    Object skipped() {
        Class<?> type = method.method().getReturnType();
        boolean primitive = type.isPrimitive() && type != void.class;
        return primitive ? Array.get(Array.newInstance(type, 1), 0) : returnKind.skipped();
    }

    private Job jobIn(Baton baton) {
        return reruns ? baton.job(name).rerunIfRunnerDies() : baton.job(name);
    }

    /**
     * Spring does not fire the ticks that fall due while this call waits. So the tick is chosen after the store's pause,
     * and is then the latest one.
     */
    private static void awaitEndOfPause(Baton baton) throws InterruptedException {
        try (Inspector inspector = baton.inspector()) {
            TimeUnit.NANOSECONDS.sleep(inspector.status().pausedFor().toNanos());
        } catch (StoreUnavailableException unavailable) {
            // The job asks the store again, and reports a failure that lasts.
        }
    }
}
