package dev.baton.spring;

import dev.baton.Baton;
import dev.baton.DistributedLock;
import dev.baton.spring.internal.name.NameText;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.integration.support.locks.LockRegistry;
import org.springframework.util.ClassUtils;

/**
 * Offers Baton's exclusive locks as a Spring Integration {@link LockRegistry}. It stores nothing for a key, so unused
 * keys need no clean-up.
 */
@SuppressWarnings("rawtypes") // The interface has no type parameter before Spring Integration 7.
public final class BatonLockRegistry implements LockRegistry {
    private static final String TTL_LOCK = "org.springframework.integration.support.locks.DistributedLock";
    private static final ClassLoader LOADER = BatonLockRegistry.class.getClassLoader();

    private final Baton baton;
    /** Null before Spring Integration 7. */
    private final @Nullable Class<?> ttlLock =
            ClassUtils.isPresent(TTL_LOCK, LOADER) ? ClassUtils.resolveClassName(TTL_LOCK, LOADER) : null;

    /** Creates a registry of this Baton's locks. */
    public BatonLockRegistry(Baton baton) {
        this.baton = baton;
    }

    /**
     * Returns the lock whose name is the key's text. With Spring Integration 7, it also implements that version's {@code
     * DistributedLock}. Its time to live is a {@linkplain DistributedLock#withMaxHold maximum hold time}.
     *
     * @throws IllegalArgumentException if the key's text would differ between processes
     */
    @Override
    public DistributedLock obtain(Object lockKey) {
        DistributedLock lock = baton.lock(NameText.of(lockKey));
        return ttlLock == null
                ? lock
                : (DistributedLock) Proxy.newProxyInstance(
                        LOADER, new Class<?>[] {DistributedLock.class, ttlLock}, new TtlMethods(lock, ttlLock));
    }

    /** Implements {@code lock(ttl)} and {@code tryLock(wait, ttl)}, and passes all other calls to the lock. */
    private record TtlMethods(DistributedLock lock, Class<?> ttlLock) implements InvocationHandler {
        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
            if (method.getName().equals("equals") && arguments != null) {
                return arguments[0] instanceof Proxy other && equals(Proxy.getInvocationHandler(other));
            }
            if (method.getDeclaringClass() != ttlLock || arguments == null) {
                return AopUtils.invokeJoinpointUsingReflection(
                        lock, method, arguments == null ? new Object[0] : arguments);
            }
            DistributedLock limited = lock.withMaxHold((Duration) arguments[arguments.length - 1]);
            if (method.getName().equals("tryLock")) {
                return limited.tryLock(TimeUnit.NANOSECONDS.convert((Duration) arguments[0]), TimeUnit.NANOSECONDS);
            }
            limited.lock();
            return null;
        }
    }
}
