package dev.baton.spring.internal.transaction;

import dev.baton.Hold;
import dev.baton.spring.internal.advice.HoldScope;
import java.util.List;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;

/**
 * Turns a commit into a rollback if one of the thread's holds is lost. A listener runs after all synchronizations,
 * directly before the commit, and hears of every transaction wherever it began.
 */
public final class CommitGuard implements BeanPostProcessor, PriorityOrdered {
    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof AbstractPlatformTransactionManager manager) {
            manager.addListener(new TransactionExecutionListener() {
                @Override
                public void beforeCommit(TransactionExecution transaction) {
                    guard(manager, transaction);
                }
            });
        }
        return bean;
    }

    private static void guard(AbstractPlatformTransactionManager manager, TransactionExecution transaction) {
        List<Hold> holds = HoldScope.all();
        holds.addAll(JoinedHold.all());
        if (!holds.isEmpty() && !transaction.isNested()) {
            // JPA would write during the commit, and a write can wait for a row for longer than a lease.
            Jpa.flush(manager, transaction);
            holds.forEach(CommitGuard::requireValid);
        }
    }

    static void requireValid(Hold hold) {
        HoldScope.requireValid(hold, "the transaction is rolled back");
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
