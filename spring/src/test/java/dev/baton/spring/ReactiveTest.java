package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static dev.baton.spring.Locks.isFree;
import static dev.baton.spring.Locks.takeAsAnother;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import dev.baton.reactor.ReactorLocks;
import dev.baton.spring.WithLock.Kind;
import dev.baton.spring.WithLock.WhenBusy;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

class ReactiveTest {
    @AutoClose
    static final ConfigurableApplicationContext APP =
            App.inMemory(Service.class).start();

    private final Baton baton = APP.getBean(Baton.class);
    private final Service service = APP.getBean(Service.class);
    private final String name = UUID.randomUUID().toString();

    static class Service {
        @WithLock(value = "#name", waitFor = "1h")
        <T> Mono<T> one(String name, Supplier<Mono<T>> body) {
            return body.get();
        }

        @WithLock(value = "#name", waitFor = "1h")
        <T> Flux<T> many(String name, Flux<T> body) {
            return body;
        }

        @WithLock(value = "#name", waitFor = "1ms")
        Mono<String> hasty(String name) {
            return Mono.just("ran");
        }

        @WithLock(value = "#name", whenBusy = WhenBusy.SKIP)
        <T> Mono<T> skipping(String name, Mono<T> body) {
            return body;
        }

        @WithLock(value = "#name", kind = Kind.PERMITS, permits = 2, capacity = 5)
        <T> Mono<T> twoOfFive(String name, Mono<T> body) {
            return body;
        }
    }

    @Test
    void eachSubscriptionCallsTheMethodUnderANewHoldAndSeesTheResultAfterTheRelease() {
        List<Long> tokens = new CopyOnWriteArrayList<>();
        Mono<Boolean> freeAtTheEnd = service.one(name, () -> {
                    tokens.add(CurrentHold.get().token());
                    return ReactorLocks.currentHold(name).filter(Hold::isValid);
                })
                .publishOn(Schedulers.boundedElastic())
                .map(hold -> isFree(baton, name));
        assertThat(tokens).isEmpty();
        assertThat(freeAtTheEnd.repeat(1).collectList().block(LONG)).containsExactly(true, true);
        assertThat(tokens).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void aFluxHoldsTheLockUntilItEndsOrIsCancelled() {
        Sinks.Many<Integer> source = Sinks.many().unicast().onBackpressureBuffer();
        CompletableFuture<List<Integer>> firstTwo =
                service.many(name, source.asFlux()).take(2).collectList().toFuture();
        source.tryEmitNext(1);
        Locks.until(() -> !isFree(baton, name));
        source.tryEmitNext(2);
        assertThat(firstTwo).succeedsWithin(LONG).isEqualTo(List.of(1, 2));
        Locks.until(() -> isFree(baton, name));
    }

    @Test
    void aBusyLockBlocksNobodyAndACancelledCallNeverRuns() {
        AtomicBoolean ran = new AtomicBoolean();
        CompletableFuture<String> served;
        try (Hold other = takeAsAnother(baton, name)) {
            service.one(name, () -> Mono.just(ran.getAndSet(true))).subscribe().dispose();
            served = service.one(name, () -> Mono.just("served")).toFuture();
            assertThatThrownBy(service.hasty(name)::block).isInstanceOf(LockTimeoutException.class);
            assertThat(service.skipping(name, Mono.just("ran")).blockOptional(LONG))
                    .isEmpty();
            assertThatThrownBy(service.skipping("outer " + name, service.hasty(name))::block)
                    .isInstanceOf(LockTimeoutException.class);
        }
        assertThat(served).succeedsWithin(LONG).isEqualTo("served");
        assertThat(ran).isFalse();
    }

    @Test
    void aNestedCallReEntersThroughTheContext() {
        Mono<String> inner = Mono.delay(Duration.ofMillis(1)).then(service.hasty(name));
        assertThat(service.one(name, () -> inner).block(LONG)).isEqualTo("ran");
        assertThat(ReactorLocks.withLock(baton.lock(name), LONG, hold -> inner).block(LONG))
                .isEqualTo("ran");
    }

    @Test
    void aLostHoldCancelsTheBodyAndFailsTheCall() {
        CompletableFuture<Hold> held = new CompletableFuture<>();
        AtomicBoolean cancelled = new AtomicBoolean();
        CompletableFuture<Object> result = service.one(name, () -> {
                    Hold hold = CurrentHold.get();
                    return Mono.never()
                            .doOnRequest(count -> held.complete(hold))
                            .doOnCancel(() -> cancelled.set(true));
                })
                .toFuture();
        Locks.lose(baton, held.join());
        assertThat(result).failsWithin(LONG).withThrowableThat().withCauseInstanceOf(LockLostException.class);
        assertThat(cancelled).isTrue();
    }

    @Test
    void everyFailureReachesTheSubscriberAndLeavesTheLockFree() {
        Mono<String> throwing = service.one(name, () -> {
            throw new ArithmeticException();
        });
        assertThatThrownBy(throwing::block).isInstanceOf(ArithmeticException.class);
        assertThat(isFree(baton, name)).isTrue();
        assertThatThrownBy(service.hasty(null)::block).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void permitsWorkToo() {
        Mono<Integer> taken = Mono.fromCallable(
                        () -> Locks.show(baton, name).holders().get(0).permits())
                .subscribeOn(Schedulers.boundedElastic());
        assertThat(service.twoOfFive(name, taken).block(LONG)).isEqualTo(2);
    }
}
