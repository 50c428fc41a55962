package dev.baton.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.StoreUnavailableException;
import dev.baton.spi.Cells;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoreListener;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Passes calls on to a real store, and loses the replies or notifications that a test chooses. Unlike a network fault,
 * it can lose a reply exactly after the operation has taken effect.
 */
final class LossyStore implements StoreFactory {
    private final StoreFactory store;
    private final Map<String, Runnable> repliesToLose = new ConcurrentHashMap<>();
    private volatile boolean losesNotifications;

    LossyStore(StoreFactory store) {
        this.store = store;
    }

    /** Makes the next call of this operation fail after it has taken effect, and after {@code meanwhile} has run. */
    void loseNextReplyTo(String operation, Runnable meanwhile) {
        repliesToLose.put(operation, meanwhile);
    }

    void assertReplyWasLost() {
        assertThat(repliesToLose).isEmpty();
    }

    void loseNotifications() {
        losesNotifications = true;
    }

    @Override
    public Store open(StoreContext context) {
        return intercept(
                Store.class,
                store.open(new StoreContext(
                        context.namespace(),
                        context.clientId(),
                        context.lease(),
                        context.requestTimeout(),
                        context.lookOnly(),
                        intercept(StoreListener.class, context.listener()))));
    }

    private <T> T intercept(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            if (losesNotifications && method.getDeclaringClass() == StoreListener.class) {
                return null;
            }
            Object result = method.invoke(target, args);
            if (result instanceof Optional<?> cells) {
                return cells.map(present -> intercept(Cells.class, (Cells) present));
            }
            Runnable meanwhile = repliesToLose.remove(method.getName());
            return meanwhile != null && result instanceof CompletableFuture<?> reply ? lose(reply, meanwhile) : result;
        }));
    }

    private static CompletableFuture<Void> lose(CompletableFuture<?> reply, Runnable meanwhile) {
        return reply.thenRunAsync(meanwhile).thenRun(() -> {
            throw new StoreUnavailableException("The reply was lost");
        });
    }
}
