package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static dev.baton.spring.Locks.isFree;
import static dev.baton.spring.Locks.show;
import static dev.baton.spring.Locks.takeAsAnother;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockKind;
import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import dev.baton.inspect.ClaimInfo;
import dev.baton.spring.WithLock.Kind;
import dev.baton.spring.WithLock.WhenBusy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.aop.Advisor;
import org.springframework.aop.MethodBeforeAdvice;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.task.TaskDecorator;

class WithLockTest {
    @AutoClose
    static final ConfigurableApplicationContext APP = App.inMemory(Service.class)
            .set("baton.default-wait= 20 MS ", "long.wait=PT1H")
            .start();

    private final Baton baton = APP.getBean(Baton.class);
    private final Service service = APP.getBean(Service.class);

    static class Service {
        @WithLock("#name")
        <T> T exclusive(String name, Callable<T> body) throws Exception {
            return body.call();
        }

        @WithLock(value = "#name", kind = Kind.FAIR)
        <T> T fair(String name, Callable<T> body) throws Exception {
            return body.call();
        }

        @WithLock(value = "#name", kind = Kind.READ)
        <T> T read(String name, Callable<T> body) throws Exception {
            return body.call();
        }

        @WithLock(value = "#name", kind = Kind.WRITE)
        void write(String name) {}

        @WithLock(value = "#name", kind = Kind.PERMITS, permits = 2, capacity = 5)
        <T> T twoOfFive(String name, Callable<T> body) throws Exception {
            return body.call();
        }

        @WithLock({"#from", "#to"})
        <T> T both(String from, String to, Callable<T> body) throws Exception {
            return body.call();
        }

        @WithLock(value = "#name", waitFor = "${long.wait}")
        void patient(String name) {}

        @WithLock(value = "#name", waitFor = "${long.wait}")
        CompletableFuture<String> patientStage(String name, Callable<String> body) throws Exception {
            return CompletableFuture.completedFuture(body.call());
        }

        @WithLock(value = "#name", whenBusy = WhenBusy.SKIP)
        CompletableFuture<String> skippingStage(String name) {
            return CompletableFuture.completedFuture("ran");
        }

        @WithLock(value = "#name", maxHold = "50ms")
        void outstay(String name) {
            Hold hold = CurrentHold.get();
            Locks.until(() -> !hold.isValid());
        }

        @WithLock(value = "#name", whenBusy = WhenBusy.SKIP)
        Optional<String> optional(String name, Callable<String> body) throws Exception {
            return Optional.of(body.call());
        }

        @WithLock(value = "#name", whenBusy = WhenBusy.SKIP)
        boolean flag(String name) {
            return true;
        }

        @WithLock(value = "#name", kind = Kind.READ)
        CompletionStage<String> readStage(String name) {
            return CompletableFuture.completedFuture("read");
        }

        @WithLock("#name")
        CompletionStage<String> stage(String name, Callable<CompletionStage<String>> body) throws Exception {
            return body.call();
        }
    }

    @Test
    void holdsForTheCallAndGivesItTheHold() throws Exception {
        service.exclusive(
                "plain",
                () -> assertThat(show(baton, "plain").holders())
                        .singleElement()
                        .satisfies(holder -> assertThat(holder.token())
                                .hasValue(CurrentHold.get().token())));

        assertThat(isFree(baton, "plain")).isTrue();
        assertThatThrownBy(CurrentHold::get).hasMessageContaining("in no @WithLock");
    }

    @Test
    void releasesWhenTheMethodThrowsAndPassesItsExceptionOn() {
        IOException failure = new IOException();

        assertThatThrownBy(() -> service.exclusive("throws", () -> {
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(isFree(baton, "throws")).isTrue();
    }

    @Test
    void eachKindMakesItsClaim() throws Exception {
        Callable<ClaimInfo> holder = () -> show(baton, "kinds").holders().get(0);

        assertThat(service.fair("kinds", holder).kind()).isEqualTo(LockKind.FAIR);
        assertThat(service.read("kinds", holder).kind()).isEqualTo(LockKind.READ);
        assertThat(service.twoOfFive("kinds", holder))
                .extracting(ClaimInfo::permits, ClaimInfo::capacity)
                .containsExactly(2, 5);
    }

    @Test
    void aReaderAdmitsReadersButNoWriter() throws Exception {
        try (Hold reader =
                baton.readWriteLock("rw").readLock().acquireAsync(LONG).join()) {
            assertThat(service.read("rw", reader::isValid)).isTrue();
            assertThatThrownBy(() -> service.write("rw")).isInstanceOf(LockTimeoutException.class);
        }
    }

    @Test
    void takesSeveralNamesOrNone() throws Exception {
        assertThat(service.both("b", "a", () -> CurrentHold.get().tokens())).containsOnlyKeys("a", "b");

        try (Hold other = takeAsAnother(baton, "b")) {
            assertThatThrownBy(() -> service.both("a", "b", () -> "ran")).isInstanceOf(LockTimeoutException.class);
            assertThat(isFree(baton, "a")).isTrue();
        }
    }

    @Test
    void skipsOnlyWhenItsOwnLockIsBusy() throws Exception {
        try (Hold other = takeAsAnother(baton, "skip")) {
            assertThat(service.optional("skip", () -> "ran")).isEmpty();
            assertThat(service.flag("skip")).isFalse();
            assertThatThrownBy(() -> service.optional("outer", () -> service.exclusive("skip", () -> "ran")))
                    .isInstanceOf(LockTimeoutException.class);
        }
        assertThat(service.optional("skip", () -> "ran")).contains("ran");
    }

    @Test
    void anInterruptEndsTheWaitAndKeepsTheFlag() {
        try (Hold other = takeAsAnother(baton, "interrupt")) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> service.patient("interrupt")).hasCauseInstanceOf(InterruptedException.class);
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aLostHoldFailsTheCall() {
        assertThatThrownBy(() -> service.outstay("max")).isInstanceOf(LockLostException.class);
    }

    @Test
    void aStageHoldsUntilItCompletesOnAnyThread() throws Exception {
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletionStage<Boolean> freeAtTheEnd =
                service.stage("stage", () -> work).thenApply(done -> isFree(baton, "stage"));

        Locks.until(() -> !isFree(baton, "stage"));
        assertThat(service.stage("stage", () -> work))
                .failsWithin(LONG)
                .withThrowableThat()
                .withCauseInstanceOf(LockTimeoutException.class);
        Locks.inThread(() -> work.complete("done"));
        assertThat(freeAtTheEnd).succeedsWithin(LONG).isEqualTo(true);
    }

    @Test
    void theCallerOfAStageMethodDoesNotWaitAndMayGiveUp() throws Exception {
        AtomicBoolean ran = new AtomicBoolean();
        CompletableFuture<String> served;
        try (Hold other = takeAsAnother(baton, "no-wait")) {
            service.patientStage("no-wait", () -> "ran " + ran.getAndSet(true)).cancel(false);
            served = service.patientStage("no-wait", () -> "served");
            assertThat(served).isNotDone();
            assertThat(service.skippingStage("no-wait")).succeedsWithin(LONG).isNull();
        }
        assertThat(served).succeedsWithin(LONG).isEqualTo("served");
        assertThat(ran).isFalse();
    }

    @Test
    void aTaskDecoratorCarriesTheCallersContextIntoAStageMethod() throws Exception {
        ThreadLocal<String> tenant = new ThreadLocal<>();
        TaskDecorator decorator = task -> {
            String callers = tenant.get();
            return () -> {
                tenant.set(callers);
                task.run();
            };
        };
        try (var app = App.inMemory(Service.class)
                .set("long.wait=1h")
                .with(context -> context.registerBean(TaskDecorator.class, () -> decorator))
                .start()) {
            Hold other = takeAsAnother(app.getBean(Baton.class), "tenant");
            tenant.set("north");
            CompletableFuture<String> seen = app.getBean(Service.class).patientStage("tenant", tenant::get);
            tenant.remove();
            other.close();
            assertThat(seen).succeedsWithin(LONG).isEqualTo("north");
        }
    }

    @Test
    void cancellingTheResultDoesNotReleaseUnderRunningWork() throws Exception {
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletionStage<String> result = service.stage("cancel", () -> {
            begun.complete(null);
            return work;
        });
        begun.get(60, TimeUnit.SECONDS);
        result.toCompletableFuture().cancel(true);
        assertThat(isFree(baton, "cancel")).isFalse();
        work.completeExceptionally(new IOException());
        Locks.until(() -> isFree(baton, "cancel"));
    }

    @Test
    void aStageFailsIfItsHoldWasLost() throws Exception {
        CompletionStage<String> result = service.stage("stage-lost", () -> {
            Locks.lose(baton, CurrentHold.get());
            return CompletableFuture.completedFuture("done");
        });

        assertThatThrownBy(() -> result.toCompletableFuture().get(60, TimeUnit.SECONDS))
                .hasCauseInstanceOf(LockLostException.class);
    }

    @Test
    void aStageMethodMayCallAPlainOneButNotTheOtherWayRound() throws Exception {
        assertThat(service.stage(
                        "nest", () -> CompletableFuture.completedFuture(service.exclusive("nest", () -> "inner"))))
                .succeedsWithin(LONG)
                .isEqualTo("inner");
        assertThatThrownBy(() -> service.exclusive("nest", () -> service.stage("nest", CompletableFuture::new)))
                .hasMessageContaining("would wait for itself");
        assertThatThrownBy(() -> service.exclusive("nest", () -> service.readStage("nest")))
                .hasMessageContaining("would wait for itself");
    }

    @Test
    void aStageMethodDoesNotWaitForItsOwnLock() {
        List<Callable<?>> ways =
                List.of(() -> baton.lock("own").acquire(Duration.ZERO), () -> service.both("other", "own", () -> ""));

        assertThat(ways)
                .allSatisfy(way -> assertThatThrownBy(() -> service.stage(
                                        "own",
                                        () -> CompletableFuture.completedFuture(
                                                way.call().toString()))
                                .toCompletableFuture()
                                .join())
                        .hasMessageContaining("would wait for itself"));
        assertThat(isFree(baton, "other")).isTrue();
    }

    @Test
    void adviceWithTheOrderOfSpringRetryIsOutsideTheLock() throws Exception {
        List<Boolean> free = new ArrayList<>();
        try (var app = App.inMemory(Service.class)
                .set("long.wait=1h")
                .with(context -> context.registerBean(
                        Advisor.class,
                        () -> {
                            NameMatchMethodPointcutAdvisor retry = new NameMatchMethodPointcutAdvisor(
                                    (MethodBeforeAdvice) (method, arguments, target) ->
                                            free.add(isFree(context.getBean(Baton.class), "retried")));
                            retry.setMappedName("exclusive");
                            retry.setOrder(Ordered.LOWEST_PRECEDENCE - 1);
                            return retry;
                        },
                        bean -> bean.setRole(BeanDefinition.ROLE_INFRASTRUCTURE)))
                .start()) {
            app.getBean(Service.class).exclusive("retried", () -> "");
        }

        assertThat(free).containsExactly(true);
    }
}
