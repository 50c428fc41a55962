package dev.baton.spring.internal.transaction;

import dev.baton.spring.internal.database.Libraries;
import java.sql.Connection;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A transaction that has this thread, or is suspended on it. Only managers that are beans report theirs. */
final class OpenTransaction {
    private static final ThreadLocal<Deque<OpenTransaction>> OF_THREAD = ThreadLocal.withInitial(ArrayDeque::new);

    /** The fence rows that this transaction has locked, each as its data source, name and token. */
    final Set<Object> fenceRows = new HashSet<>();

    /** Its commit or rollback has begun, so nothing more can become part of it. */
    boolean ended;

    /** Why it must not commit. */
    @Nullable
    RuntimeException failure;

    @Nullable
    TransactionLocks locks;

    private final PlatformTransactionManager manager;
    private final TransactionExecution execution;
    private final List<Object> connectionHolders = new ArrayList<>();
    private @Nullable TransactionStatus suspension;

    private OpenTransaction(PlatformTransactionManager manager, TransactionExecution execution) {
        this.manager = manager;
        this.execution = execution;
    }

    static OpenTransaction begin(PlatformTransactionManager manager, TransactionExecution execution) {
        OpenTransaction transaction = new OpenTransaction(manager, execution);
        Deque<OpenTransaction> outer = all();
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (Libraries.JDBC
                    && resource instanceof ConnectionHolder holder
                    && holder.getConnectionHandle() != null
                    && outer.stream().noneMatch(other -> other.connectionHolders.contains(resource))) {
                transaction.connectionHolders.add(resource);
            }
        }
        outer.push(transaction);
        return transaction;
    }

    /** Returns this thread's transactions, the innermost first. */
    static Deque<OpenTransaction> all() {
        Deque<OpenTransaction> all = OF_THREAD.get();
        // Spring does not report the end of a transaction whose synchronization has failed before the commit.
        all.removeIf(transaction -> transaction.execution.isCompleted());
        return all;
    }

    static @Nullable OpenTransaction innermost() {
        return all().peek();
    }

    static @Nullable OpenTransaction of(TransactionExecution execution) {
        return all().stream()
                .filter(open -> open.execution.equals(execution))
                .findFirst()
                .orElse(null);
    }

    void remove() {
        resume();
        OF_THREAD.get().remove(this);
    }

    List<Connection> connections() {
        return connectionHolders.stream()
                .map(holder -> ((ConnectionHolder) holder).getConnection())
                .toList();
    }

    /** Tells whether the statements of this thread still go to this transaction's connection. */
    boolean isBound() {
        return connectionHolders.stream().anyMatch(TransactionSynchronizationManager.getResourceMap()::containsValue);
    }

    /**
     * Takes an ended transaction off the thread. Spring would let later work take part in it, and never commit that work.
     * Returns what puts it back.
     */
    Runnable suspend() {
        if (suspension != null) {
            return () -> {};
        }
        suspension = manager.getTransaction(
                new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_NOT_SUPPORTED));
        Thread owner = Thread.currentThread();
        return () -> {
            // A hold that is closed elsewhere leaves this to remove().
            if (Thread.currentThread().equals(owner) && equals(innermost())) {
                resume();
            }
        };
    }

    private void resume() {
        TransactionStatus status = suspension;
        suspension = null;
        if (status != null) {
            manager.commit(status);
        }
    }
}
