package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.inspect.Inspector;
import dev.baton.inspect.LockInfo;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What the tests do to locks from outside the code under test. */
final class Locks {
    static final Duration LONG = Duration.ofSeconds(60);

    /** Tests start servers and contexts side by side, which can stall a small machine for longer than the default. */
    static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

    private Locks() {}

    static Baton connect(String uri) {
        return Baton.builder().store(uri).requestTimeout(REQUEST_TIMEOUT).connect();
    }

    static LockInfo show(Baton baton, String name) {
        try (Inspector inspector = baton.inspector()) {
            return inspector.show(name).lock();
        }
    }

    static boolean isFree(Baton baton, String name) {
        return show(baton, name).isFree();
    }

    /** Takes a hold that is not this thread's, and so cannot be re-entered. */
    static Hold takeAsAnother(Baton baton, String name) {
        return baton.lock(name).acquireAsync(LONG).join();
    }

    /** Has an operator revoke the hold, and returns once it is lost. */
    static void lose(Baton baton, Hold hold) {
        revoke(baton, hold.tokens().keySet().iterator().next());
        until(() -> !hold.isValid());
    }

    static void revoke(Baton baton, String name) {
        try (Inspector inspector = baton.inspector()) {
            inspector.revoke(name, show(baton, name).holders().get(0).id());
        }
    }

    /** Runs the work when the open transaction has committed, and still has the thread. Returns true. */
    static boolean afterCommit(Callable<?> work) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                try {
                    work.call();
                } catch (Exception failure) {
                    throw new IllegalStateException(failure);
                }
            }
        });
        return true;
    }

    static void until(Callable<Boolean> condition) {
        await().atMost(LONG.multipliedBy(3))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .until(condition);
    }

    static <T> Future<T> inThread(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }
}
