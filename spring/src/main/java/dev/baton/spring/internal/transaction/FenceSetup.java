package dev.baton.spring.internal.transaction;

import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NEVER;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_SUPPORTS;
import static org.springframework.util.Assert.isTrue;

import dev.baton.jdbc.JdbcFence;
import dev.baton.spring.internal.advice.AnnotatedMethod;
import java.sql.SQLException;
import java.util.Set;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.util.ClassUtils;

/** What a fenced method needs before its first call. */
public final class FenceSetup {
    private FenceSetup() {}

    public static void check(AnnotatedMethod method) {
        isTrue(
                isPresent("dev.baton.jdbc.JdbcFence") && isPresent("org.springframework.jdbc.core.JdbcTemplate"),
                "fenced = true needs the dependencies dev.baton:baton-jdbc and org.springframework:spring-jdbc");
        TransactionAttribute transaction = new AnnotationTransactionAttributeSource(false)
                .getTransactionAttribute(method.method(), method.beanClass());
        isTrue(
                transaction != null
                        && !transaction.isReadOnly()
                        && !Set.of(PROPAGATION_SUPPORTS, PROPAGATION_NOT_SUPPORTED, PROPAGATION_NEVER)
                                .contains(transaction.getPropagationBehavior()),
                "the fence runs in the method's transaction, so the method must be @Transactional and not read-only");
    }

    /** This cannot wait for the first call: DDL would commit a MySQL transaction, or need a second connection. */
    public static void createTable(ListableBeanFactory beans) {
        DataSource dataSource = beans.getBeanProvider(DataSource.class).getIfUnique();
        if (dataSource != null) {
            try {
                JdbcFence.createTable(dataSource);
            } catch (SQLException failure) {
                throw new IllegalStateException("The table for @WithLock(fenced = true) could not be created", failure);
            }
        }
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, FenceSetup.class.getClassLoader());
    }
}
