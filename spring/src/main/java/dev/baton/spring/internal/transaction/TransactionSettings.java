package dev.baton.spring.internal.transaction;

import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NEVER;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_SUPPORTS;
import static org.springframework.util.Assert.isTrue;

import dev.baton.spring.WithLock;
import dev.baton.spring.internal.advice.AnnotatedMethod;
import dev.baton.spring.internal.advice.Protection;
import dev.baton.spring.internal.database.Libraries;
import java.time.Duration;
import java.util.Set;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAttribute;

/**
 * What a method's annotations say about transactions.
 *
 * @param joins whether the hold joins an open transaction without a check
 * @param writes whether the method always runs in a transaction that may write
 * @param suspendsCaller whether the method runs apart from its caller's transaction
 */
public record TransactionSettings(Protection protection, boolean joins, boolean writes, boolean suspendsCaller) {

    public boolean fenced() {
        return protection.fenced();
    }

    public static TransactionSettings of(AnnotatedMethod method, WithLock lock, boolean exclusive, Duration wait) {
        boolean writes = false;
        boolean suspends = false;
        if (Libraries.TRANSACTIONS) {
            TransactionAttribute transaction = new AnnotationTransactionAttributeSource(false)
                    .getTransactionAttribute(method.method(), method.beanClass());
            if (transaction != null) {
                int propagation = transaction.getPropagationBehavior();
                writes = !transaction.isReadOnly()
                        && !Set.of(PROPAGATION_SUPPORTS, PROPAGATION_NOT_SUPPORTED, PROPAGATION_NEVER)
                                .contains(propagation);
                suspends = propagation == PROPAGATION_REQUIRES_NEW || propagation == PROPAGATION_NOT_SUPPORTED;
            }
        }
        isTrue(
                lock.guardsRows() || !(lock.fenced() || lock.joinTransaction()),
                "a lock with guardsRows = false can be neither fenced nor joined to a transaction");
        if (lock.fenced()) {
            isTrue(exclusive, "only an exclusive hold can be fenced");
            isTrue(
                    Libraries.FENCE,
                    "fenced = true needs the dependencies dev.baton:baton-jdbc and org.springframework:spring-jdbc");
            isTrue(
                    writes,
                    "the fence runs in the method's transaction, so the method must be @Transactional and not read-only");
        }
        Protection protection = new Protection(
                lock.guardsRows(), lock.guardsRows() && lock.databaseLock() && exclusive, lock.fenced(), wait);
        return new TransactionSettings(protection, lock.joinTransaction(), writes, suspends);
    }
}
