package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.baton.spring.WithLock.Kind;
import dev.baton.spring.WithLock.WhenBusy;
import dev.baton.testservers.redis.RedlockServers;
import jakarta.annotation.PostConstruct;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.PriorityOrdered;
import org.springframework.http.ResponseEntity;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;
import reactor.core.publisher.Mono;

/** Each mistake stops the application, with a message that names the method. */
@SuppressWarnings({"UnusedMethod", "UnusedVariable"})
class StartupTest {
    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(UnknownParameter.class, "#cod is not a parameter. The method has #code"),
                arguments(Unquoted.class, "in single quotes"),
                arguments(PrivateMethod.class, "cannot intercept a private method"),
                arguments(FinalMethod.class, "cannot intercept a final method"),
                arguments(FinalClass.class, "final class"),
                arguments(LifeCycle.class, "life-cycle method"),
                arguments(SelfCallFromOverload.class, "work calls it on 'this'"),
                arguments(SelfCallFromOverloadsLambda.class, "work calls it on 'this'"),
                arguments(SelfCallOfJob.class, "atStart calls it on 'this'"),
                arguments(FutureByInheritance.class, "Future would go on after the release"),
                arguments(DeferredResponse.class, "DeferredResult would go on after the release"),
                arguments(StreamedResponse.class, "StreamingResponseBody would go on after the release"),
                arguments(SelfCall.class, "caller calls it on 'this'"),
                arguments(SelfReference.class, "caller calls it on 'this'"),
                arguments(SelfCallFromGenericBase.class, "onMessage calls it on 'this'"),
                arguments(SelfCallFromDefault.class, "workAll calls it on 'this'"),
                arguments(TwoLocks.class, "only one would count"),
                arguments(JoinedMono.class, "neither fenced nor joined"),
                arguments(PlainFuture.class, "Future would go on after the release"),
                arguments(SkippedInt.class, "no int to return"),
                arguments(NoUnit.class, "is not a duration"),
                arguments(NoCapacity.class, "needs a capacity"),
                arguments(SeveralReads.class, "takes one name"),
                arguments(FencedWithoutTransaction.class, "must be @Transactional"),
                arguments(LazyTypo.class, "#cod is not a parameter"),
                arguments(CooldownTypo.class, "nothing is filled in inside the quotes"),
                arguments(CooldownWithoutUnit.class, "is not a duration"),
                arguments(CooldownOfZero.class, "period"),
                arguments(SelfCallOfCooldown.class, "caller calls it on 'this'"),
                arguments(Unscheduled.class, "needs @Scheduled"),
                arguments(OneShot.class, "needs a cron expression"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void refuses(Class<?> bean, String why) {
        assertThatThrownBy(App.inMemory(bean)::start)
                .hasMessageContaining(bean.getName() + ".work")
                .hasMessageContaining(why);
    }

    @Test
    void refusesAnInitializingBeansCallback() {
        assertThatThrownBy(App.inMemory(Initializing.class)::start)
                .hasMessageContainingAll("Initializing.afterPropertiesSet", "life-cycle method");
    }

    @Test
    void refusesAnInitMethod() {
        App app = App.inMemory()
                .with(context -> context.registerBean(Nightly.class, bean -> bean.setInitMethodName("work")));
        assertThatThrownBy(app::start).hasMessageContainingAll("Nightly.work", "life-cycle method");
    }

    @Test
    void refusesABeanWithoutAProxy() {
        App app = App.inMemory().with(context -> context.getBeanFactory().registerSingleton("ready", new Injected()));

        assertThatThrownBy(app::start).hasMessageContainingAll("Injected.work", "has no proxy");
    }

    @Test
    void refusesABeanThatWasCreatedTooEarlyForAProxy() {
        assertThatThrownBy(App.inMemory(Injected.class, EarlyProcessor.class)::start)
                .hasMessageContainingAll("Injected.work", "has no proxy");
    }

    static class EarlyProcessor implements BeanFactoryAware, BeanPostProcessor, PriorityOrdered {
        @Override
        public void setBeanFactory(BeanFactory beans) {
            beans.getBean(Injected.class);
        }

        @Override
        public int getOrder() {
            return 0;
        }
    }

    /** This is how Spring's test support puts a mock in place. */
    @Test
    void acceptsAStandInWithoutAProxy() {
        Injected standIn = new Injected();
        try (var app = App.inMemory()
                .with(context -> context.registerBean("service", Injected.class))
                .with(context -> context.getBeanFactory().registerSingleton("service", standIn))
                .start()) {
            assertThat(app.getBean(Injected.class)).isSameAs(standIn);
        }
    }

    @Test
    void refusesAJobOnAStoreThatHasNone() {
        try (var servers = RedlockServers.start(3)) {
            App app = App.of(Nightly.class).set("baton.store=" + servers.uri() + "?unsafe-no-guard=true");

            assertThatThrownBy(app::start).hasMessageContainingAll("Nightly.work", "Redlock");
        }
    }

    @Test
    void anInterfaceProxyServesOnlyTheInterfacesMethods() {
        String byInterface = "spring.aop.proxy-target-class=false";
        try (var app = App.inMemory(OnInterface.class).set(byInterface).start()) {
            assertThat(app.getBean(BooleanSupplier.class).getAsBoolean()).isTrue();
        }
        assertThatThrownBy(App.inMemory(BesideInterface.class).set(byInterface)::start)
                .hasMessageContainingAll("BesideInterface.work", "proxied by its interfaces");
    }

    static class OnInterface implements BooleanSupplier {
        @Override
        @WithLock("'a'")
        public boolean getAsBoolean() {
            return CurrentHold.get().isValid();
        }
    }

    static class BesideInterface extends OnInterface {
        @WithLock("'a'")
        public void work() {}
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aSoundApplicationStartsWithoutWarningsAboutPostProcessors(CapturedOutput output) {
        App.inMemory(Injected.class).withJdbc().start().close();

        assertThat(output.getAll()).doesNotContain("BeanPostProcessorChecker");
    }

    @Test
    void refusesTwoBeansThatWouldShareOneJob() {
        App app = App.inMemory(Nightly.class).with(context -> context.registerBean("second", Nightly.class));

        assertThatThrownBy(app::start).hasMessageContainingAll("Nightly.work", "has the same job name");
    }

    @Test
    void acceptsCallsThatDoHaveTheLockEvenWithBootsProxiesSwitchedOff() {
        try (var app = App.inMemory(Injected.class).set("spring.aop.auto=false").start()) {
            assertThat(app.getBean(Injected.class).caller()).isTrue();
            assertThat(app.getBean(Injected.class).work(1)).isTrue();
        }
    }

    static class Injected {
        @Lazy
        @Autowired
        Injected self;

        @WithLock("'a'")
        boolean work() {
            return CurrentHold.get().isValid();
        }

        @WithLock("'a'")
        boolean work(int overload) {
            BooleanSupplier nested = () -> Stream.of(overload).allMatch(each -> work());
            return work() && nested.getAsBoolean();
        }

        boolean caller() {
            return self.work();
        }
    }

    static class UnknownParameter {
        @WithLock("'stock:' + #cod")
        void work(String code) {}
    }

    @Lazy
    static class LazyTypo extends UnknownParameter {}

    static class Unquoted {
        @WithLock("stock")
        void work() {}
    }

    static class PrivateMethod {
        @WithLock("'a'")
        private void work() {}
    }

    static class FinalMethod {
        @WithLock("'a'")
        final void work() {}
    }

    static final class FinalClass {
        @WithLock("'a'")
        void work() {}
    }

    static class LifeCycle {
        @PostConstruct
        @WithLock("'a'")
        void work() {}
    }

    static class Initializing implements InitializingBean {
        @Override
        @WithLock("'a'")
        public void afterPropertiesSet() {}
    }

    static class SelfCallFromOverload {
        @WithLock("#code")
        void work(String code, int units) {}

        void work(String code) {
            work(code, 1);
        }
    }

    static class SelfCallFromOverloadsLambda {
        @WithLock("#code")
        void work(String code) {}

        void work(List<String> codes) {
            codes.forEach(code -> work(code.strip()));
        }
    }

    static class SelfCallOfJob extends Nightly {
        void atStart() {
            work();
        }
    }

    static class Template<T> {
        @WithLock("'a'")
        T work() {
            return null;
        }
    }

    static class FutureByInheritance extends Template<Future<String>> {}

    static class DeferredResponse extends Template<DeferredResult<String>> {}

    static class StreamedResponse extends Template<ResponseEntity<StreamingResponseBody>> {}

    static class SelfCall {
        @WithLock("'a'")
        void work(String code) {}

        void caller(List<String> codes) {
            codes.forEach(code -> work(code.strip()));
        }
    }

    static class SelfReference {
        @WithLock("'a'")
        void work(String code) {}

        void caller(List<String> codes) {
            codes.forEach(this::work);
        }
    }

    abstract static class Handler<T> {
        void onMessage(T message) {
            work(message);
        }

        abstract void work(T message);
    }

    static class SelfCallFromGenericBase extends Handler<String> {
        @Override
        @WithLock("#message")
        void work(String message) {}
    }

    interface Batches {
        void work(String code);

        default void workAll(List<String> codes) {
            codes.forEach(this::work);
        }
    }

    static class SelfCallFromDefault implements Batches {
        @Override
        @WithLock("#code")
        public void work(String code) {}
    }

    @Test
    void acceptsDefaultMethodsThatAreOverriddenOrTheJdks() {
        App.inMemory(HarmlessDefaults.class).start().close();
    }

    static class HarmlessDefaults extends SelfCallFromDefault implements Predicate<String> {
        @Override
        public void workAll(List<String> codes) {}

        @Override
        @WithLock("#code")
        public boolean test(String code) {
            return true;
        }
    }

    @WithLock("'stock'")
    @Retention(RetentionPolicy.RUNTIME)
    @interface LockStock {}

    static class TwoLocks {
        @LockStock
        @WithLock("'account'")
        void work() {}
    }

    @Test
    void refusesALockOnAClass() {
        assertThatThrownBy(App.inMemory(LockedClass.class)::start)
                .hasMessageContainingAll("LockedClass", "works only on methods");
    }

    @LockStock
    static class LockedClass {}

    static class JoinedMono {
        @WithLock(value = "'a'", joinTransaction = true)
        Mono<String> work() {
            return Mono.empty();
        }
    }

    static class PlainFuture {
        @WithLock("'a'")
        Future<String> work() {
            return Locks.inThread(() -> "");
        }
    }

    static class SkippedInt {
        @WithLock(value = "'a'", whenBusy = WhenBusy.SKIP)
        int work() {
            return 1;
        }
    }

    static class NoUnit {
        @WithLock(value = "'a'", waitFor = "5")
        void work() {}
    }

    static class NoCapacity {
        @WithLock(value = "'a'", kind = Kind.PERMITS)
        void work() {}
    }

    static class SeveralReads {
        @WithLock(value = "#names", kind = Kind.READ)
        void work(List<String> names) {}
    }

    static class FencedWithoutTransaction {
        @WithLock(value = "'a'", fenced = true)
        void work() {}
    }

    static class CooldownTypo {
        @Cooldown(value = "'submit:#id'", period = "5s")
        void work(String id) {}
    }

    static class CooldownWithoutUnit {
        @Cooldown(value = "'a'", period = "5000")
        void work() {}
    }

    static class CooldownOfZero {
        @Cooldown(value = "'a'", period = "0s")
        void work() {}
    }

    static class SelfCallOfCooldown {
        @Cooldown(value = "'a'", period = "5s")
        void work() {}

        void caller() {
            work();
        }
    }

    static class Unscheduled {
        @RunOnce
        void work() {}
    }

    static class OneShot {
        @RunOnce
        @Scheduled(initialDelay = 5)
        void work() {}
    }

    static class Nightly {
        @RunOnce
        @Scheduled(cron = "@daily")
        void work() {}
    }
}
