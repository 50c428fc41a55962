package dev.baton.spring.internal.reactive;

import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.baton.reactor.ReactorLocks;
import dev.baton.spring.internal.advice.AnnotatedMethod;
import dev.baton.spring.internal.advice.HoldScope;
import dev.baton.spring.internal.advice.ReturnKind;
import dev.baton.spring.internal.database.AdvisorySupport;
import dev.baton.spring.internal.database.Libraries;
import dev.baton.spring.internal.database.R2dbcLocks;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionContextManager;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Protects each reactive {@code @Transactional} method that begins a transaction under an annotated method's hold. The
 * transaction locks the names in its database, rolls back if a hold is lost, and ends before the release, even after a
 * cancellation. A listener of a reactive transaction cannot see the Reactor context, so this is advice on both sides of
 * Spring's own.
 */
public final class ReactiveTransactionGuard {
    /** The context key that says whether the innermost transactional method takes part in its caller's transaction. */
    private static final Object PARTICIPATES = new Object();

    /** A commit or rollback that never answers must not keep the lock for ever. */
    private static final long LONGEST_COMPLETION_SECONDS = 60;

    private final TransactionAttributeSource attributes = new AnnotationTransactionAttributeSource(false);
    private final Supplier<AdvisorySupport> support;

    public ReactiveTransactionGuard(BeanFactory beans) {
        this.support = SingletonSupplier.of(() -> beans.getBean(AdvisorySupport.class))::obtain;
    }

    public boolean appliesTo(Method method, Class<?> beanClass) {
        return ReturnKind.reactive(method) != null && attributes.getTransactionAttribute(method, beanClass) != null;
    }

    /** Emits whether the subscriber is in a reactive transaction. */
    public static Mono<Boolean> isTransactionActive() {
        return activeTransaction().hasElement();
    }

    private static Mono<TransactionContext> activeTransaction() {
        return TransactionContextManager.currentContext()
                .filter(TransactionContext::isActualTransactionActive)
                .onErrorComplete(NoTransactionException.class);
    }

    public MethodInterceptor outside() {
        return invocation -> ReactiveMethods.transform(
                invocation,
                work -> Flux.deferContextual(context -> ContextHold.all(context).isEmpty()
                        ? work
                        : isTransactionActive()
                                .flatMapMany(active -> work.contextWrite(
                                        inner -> inner.put(PARTICIPATES, active && !requiresNew(invocation))))));
    }

    private boolean requiresNew(MethodInvocation invocation) {
        TransactionAttribute attribute =
                attributes.getTransactionAttribute(invocation.getMethod(), AnnotatedMethod.beanClassOf(invocation));
        return attribute != null && attribute.getPropagationBehavior() == PROPAGATION_REQUIRES_NEW;
    }

    public MethodInterceptor inside() {
        return invocation -> ReactiveMethods.transform(
                invocation,
                work -> Flux.deferContextual(context -> {
                    if (ContextHold.all(context).isEmpty()
                            || context.<Boolean>getOrEmpty(PARTICIPATES).orElse(true)) {
                        return work;
                    }
                    Completion completion = new Completion(ContextHold.all(context));
                    return activeTransaction()
                            .flatMap(transaction -> protect(transaction, completion, context))
                            .thenMany(work)
                            .doFinally(signal -> completion.ended.completeOnTimeout(
                                    null, LONGEST_COMPLETION_SECONDS, TimeUnit.SECONDS));
                }));
    }

    private Mono<Void> protect(TransactionContext transaction, Completion completion, ContextView context) {
        new TransactionSynchronizationManager(transaction).registerSynchronization(completion);
        ReactorLocks.delayRelease(context, completion.ended);
        List<ContextHold> locking = completion.holds.stream()
                .filter(held -> held.protection().databaseLock() && held.hold().isExclusive())
                .toList();
        if (locking.isEmpty() || !Libraries.R2DBC) {
            return Mono.empty();
        }
        List<String> names = locking.stream()
                .flatMap(held -> held.hold().tokens().keySet().stream())
                .distinct()
                .toList();
        Duration wait = locking.stream()
                .map(held -> held.protection().databaseWait())
                .max(Comparator.naturalOrder())
                .orElseThrow();
        R2dbcLocks locks = new R2dbcLocks(transaction, support.get());
        completion.locks = locks;
        // Once one transaction of a hold has passed, whoever has the name is a sibling, a parent, or unable to commit.
        return locks.lock(names, name -> locking.stream().noneMatch(held -> hasPassed(held, name)), wait)
                .doOnSuccess(
                        done -> locking.forEach(held -> held.passedDatabase().set(true)));
    }

    private static boolean hasPassed(ContextHold held, String name) {
        return held.passedDatabase().get() && held.hold().tokens().containsKey(name);
    }

    private static final class Completion implements TransactionSynchronization {
        final List<ContextHold> holds;
        final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
        volatile @Nullable R2dbcLocks locks;

        Completion(List<ContextHold> holds) {
            this.holds = holds;
        }

        @Override
        public Mono<Void> beforeCommit(boolean readOnly) {
            return Mono.fromRunnable(
                    () -> holds.forEach(held -> HoldScope.requireValid(held.hold(), "the transaction is rolled back")));
        }

        @Override
        public Mono<Void> afterCompletion(int status) {
            R2dbcLocks taken = locks;
            return (taken == null ? Mono.<Void>empty() : taken.release()).doFinally(signal -> ended.complete(null));
        }
    }
}
