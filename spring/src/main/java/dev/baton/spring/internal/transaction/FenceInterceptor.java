package dev.baton.spring.internal.transaction;

import dev.baton.Hold;
import dev.baton.jdbc.JdbcFence;
import dev.baton.spring.internal.advice.AnnotatedMethod;
import dev.baton.spring.internal.advice.HoldScope;
import java.util.List;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Passes the SQL fence inside the method's transaction, before the method reads anything. At the end would be too late:
 * a successor could read the old rows, and pass after the stale holder has committed.
 */
public final class FenceInterceptor implements MethodInterceptor {
    private final Predicate<MethodInvocation> fenced;

    public FenceInterceptor(Predicate<MethodInvocation> fenced) {
        this.fenced = fenced;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        if (fenced.test(invocation)) {
            pass(HoldScope.innermost(), dataSourceOfTransaction(invocation));
        }
        return invocation.proceed();
    }

    private static void pass(Hold hold, DataSource dataSource) {
        List<Object> rows = hold.tokens().entrySet().stream()
                .<Object>map(token -> List.of(dataSource, token.getKey(), token.getValue()))
                .toList();
        // An enclosing transaction that has passed keeps successors out, and would keep a new one of ours waiting too.
        if (OpenTransaction.all().stream().anyMatch(open -> !open.ended && open.fenceRows.containsAll(rows))) {
            return;
        }
        new JdbcTemplate(dataSource).execute((ConnectionCallback<Boolean>) connection -> {
            JdbcFence.check(connection, hold);
            return true;
        });
        OpenTransaction transaction = OpenTransaction.innermost();
        if (transaction != null) {
            transaction.fenceRows.addAll(rows);
        }
    }

    private static DataSource dataSourceOfTransaction(MethodInvocation invocation) {
        List<DataSource> bound = TransactionSynchronizationManager.getResourceMap().keySet().stream()
                .filter(DataSource.class::isInstance)
                .map(DataSource.class::cast)
                .toList();
        if (bound.size() != 1 || !TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException("@WithLock(fenced = true) on "
                    + AnnotatedMethod.of(AnnotatedMethod.beanClassOf(invocation), invocation.getMethod())
                    + " needs a transaction on exactly one DataSource. Otherwise, call JdbcFence.check yourself");
        }
        return bound.get(0);
    }
}
