package dev.baton.spring.internal.transaction;

import dev.baton.spring.internal.advice.HoldScope;
import dev.baton.spring.internal.advice.ThreadHold;
import dev.baton.spring.internal.advice.ThreadHold.Origin;
import dev.baton.spring.internal.database.SessionCaches;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

/**
 * Protects every transaction that runs under a hold, wherever it began. At its start, the transaction locks the holds'
 * names in its database. Directly before its commit, after all synchronizations, it is rolled back if a hold is lost.
 */
public final class TransactionGuard implements BeanPostProcessor, PriorityOrdered {
    static final String ROLLED_BACK = "the transaction is rolled back";

    private final Supplier<JoinOrRefuse> rule;

    public TransactionGuard(Supplier<JoinOrRefuse> rule) {
        this.rule = rule;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof AbstractPlatformTransactionManager manager) {
            manager.addListener(new Listener(manager));
        }
        return bean;
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    private final class Listener implements TransactionExecutionListener {
        private final AbstractPlatformTransactionManager manager;

        Listener(AbstractPlatformTransactionManager manager) {
            this.manager = manager;
        }

        @Override
        public void afterBegin(TransactionExecution execution, @Nullable Throwable beginFailure) {
            if (beginFailure != null || execution.isNested()) {
                return;
            }
            OpenTransaction transaction = OpenTransaction.begin(manager, execution);
            try {
                protect(transaction, HoldScope.guarding());
            } catch (RuntimeException failure) {
                // After an exception from here, Spring resumes a suspended transaction, and so would our rollback.
                if (execution instanceof DefaultTransactionStatus status && status.getSuspendedResources() == null) {
                    rollBack(status, failure);
                    throw failure;
                }
                transaction.failure = failure;
            }
        }

        private void protect(OpenTransaction transaction, List<ThreadHold> holds) {
            if (holds.isEmpty()) {
                return;
            }
            rule.get().lockInDatabase(transaction, holds);
            if (holds.stream().anyMatch(held -> held.hasOlderCaches)) {
                holds.forEach(held -> held.hasOlderCaches = false);
                // An earlier holder may have committed since the entities were read again. Changed ones must stay.
                SessionCaches.refreshEntities(false);
            }
        }

        private void rollBack(DefaultTransactionStatus status, RuntimeException reason) {
            try {
                manager.rollback(status);
            } catch (RuntimeException failure) {
                reason.addSuppressed(failure);
            }
        }

        @Override
        public void beforeCommit(TransactionExecution execution) {
            OpenTransaction transaction = OpenTransaction.of(execution);
            if (transaction == null) {
                return;
            }
            try {
                if (transaction.failure != null) {
                    throw transaction.failure;
                }
                if (!HoldScope.guarding().isEmpty()) {
                    SessionCaches.flushBeforeCommit(manager, execution);
                    requireValid(HoldScope.guarding());
                }
            } finally {
                transaction.ended = true;
            }
        }

        private void requireValid(List<ThreadHold> holds) {
            List<ThreadHold> lost =
                    holds.stream().filter(held -> !held.hold.isValid()).toList();
            // A forgotten unlock() must not fail every later transaction of a pooled thread.
            lost.stream().filter(held -> held.origin == Origin.LOCK_CALL).forEach(ThreadHold::leave);
            lost.forEach(held -> HoldScope.requireValid(held.hold, ROLLED_BACK));
        }

        @Override
        public void beforeRollback(TransactionExecution execution) {
            OpenTransaction transaction = OpenTransaction.of(execution);
            if (transaction != null) {
                transaction.ended = true;
            }
        }

        @Override
        public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
            OpenTransaction transaction = OpenTransaction.of(execution);
            if (transaction != null) {
                transaction.remove();
            }
        }

        @Override
        public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
            afterCommit(execution, failure);
        }
    }
}
