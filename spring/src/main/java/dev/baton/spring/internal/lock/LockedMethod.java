package dev.baton.spring.internal.lock;

import static org.springframework.util.Assert.isTrue;

import dev.baton.Baton;
import dev.baton.DistributedLock;
import dev.baton.DistributedSemaphore;
import dev.baton.spring.WithLock;
import dev.baton.spring.WithLock.Kind;
import dev.baton.spring.WithLock.WhenBusy;
import dev.baton.spring.internal.advice.AnnotatedMethod;
import dev.baton.spring.internal.advice.ReturnKind;
import dev.baton.spring.internal.name.NameExpression;
import dev.baton.spring.internal.transaction.TransactionRule;
import dev.baton.spring.internal.transaction.TransactionSettings;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;

/** What one method's {@link WithLock} asks for. A mistake in it fails the constructor. */
public final class LockedMethod {
    final Kind kind;
    final int permits;
    final boolean skips;
    final ReturnKind returns;
    final boolean hasOwnThread;
    final TransactionSettings transactions;

    private final AnnotatedMethod method;
    private final List<NameExpression> expressions;
    private final int capacity;
    private final @Nullable Duration wait;
    private final @Nullable Duration maxHold;

    public LockedMethod(AnnotatedMethod method, WithLock lock, ConfigurableBeanFactory beans) {
        this.method = method;
        this.kind = lock.kind();
        this.permits = lock.permits();
        this.capacity = lock.capacity();
        this.skips = lock.whenBusy() == WhenBusy.SKIP;
        this.returns = ReturnKind.of(method, skips);
        this.hasOwnThread = method.find(Async.class) != null
                || AnnotatedElementUtils.hasAnnotation(method.beanClass(), Async.class);
        this.wait = duration(lock.waitFor(), beans);
        this.maxHold = duration(lock.maxHold(), beans);
        this.transactions = TransactionSettings.of(method, lock, isExclusive(), waitOr(Duration.ZERO));
        this.expressions = Arrays.stream(lock.value())
                .map(text -> new NameExpression(text, method.method(), beans))
                .toList();

        isTrue(!expressions.isEmpty(), "it gives no name");
        isTrue(takesSeveral() || expressions.stream().noneMatch(NameExpression::givesSeveral), this::onlyOneName);
        isTrue(takesSeveral() || expressions.size() == 1, this::onlyOneName);
        isTrue(
                !returns.isReactive() || !(lock.fenced() || lock.joinTransaction()),
                "a reactive method can be neither fenced nor joined to a transaction");
        isTrue(maxHold == null || !maxHold.isZero(), "maxHold must be above zero");
        if (kind == Kind.PERMITS) {
            isTrue(
                    permits >= 1 && permits <= capacity,
                    "kind = PERMITS needs a capacity, and from 1 to that many permits");
            isTrue(maxHold == null, "permits have no maxHold");
        } else {
            isTrue(permits == 1 && capacity == 0, "permits and capacity need kind = PERMITS");
        }
    }

    private static @Nullable Duration duration(String text, ConfigurableBeanFactory beans) {
        return text.isEmpty() ? null : Durations.parse(String.valueOf(beans.resolveEmbeddedValue(text)));
    }

    public boolean isFenced() {
        return transactions.fenced();
    }

    boolean isExclusive() {
        return kind != Kind.READ && kind != Kind.PERMITS;
    }

    private boolean takesSeveral() {
        return kind == Kind.EXCLUSIVE || kind == Kind.WRITE;
    }

    private String onlyOneName() {
        return "kind = " + kind + " takes one name; only EXCLUSIVE and WRITE take several";
    }

    Duration waitOr(Duration usual) {
        if (wait != null) {
            return wait;
        }
        return skips ? Duration.ZERO : usual;
    }

    List<String> names(@Nullable Object[] arguments) {
        List<String> names = new ArrayList<>(expressions.size());
        try {
            for (NameExpression expression : expressions) {
                expression.addNames(arguments, names);
            }
            isTrue(!names.isEmpty(), "its collection of names is empty");
            isTrue(names.size() == 1 || takesSeveral(), this::onlyOneName);
        } catch (IllegalArgumentException problem) {
            throw new IllegalArgumentException(this + ": " + problem.getMessage(), problem);
        }
        return names;
    }

    DistributedLock lock(Baton baton, List<String> names) {
        String first = names.get(0);
        DistributedLock lock = switch (kind) {
            case FAIR -> baton.fairLock(first);
            case READ -> baton.readWriteLock(first).readLock();
            default -> names.size() == 1 ? baton.lock(first) : baton.multiLock(names.toArray(String[]::new));
        };
        return maxHold == null ? lock : lock.withMaxHold(maxHold);
    }

    /** Runs at start-up. Creating a lock asks nothing of the store, but a store that cannot serve that kind refuses it. */
    public void prepare(BeanFactory beans) {
        Baton baton = beans.getBean(Baton.class);
        beans.getBean(TransactionRule.class).prepare(transactions);
        if (kind == Kind.PERMITS) {
            semaphore(baton, "any");
        } else {
            lock(baton, List.of("any"));
        }
    }

    DistributedSemaphore semaphore(Baton baton, String name) {
        return baton.semaphore(name, capacity);
    }

    @Override
    public String toString() {
        return "@WithLock on " + method;
    }
}
