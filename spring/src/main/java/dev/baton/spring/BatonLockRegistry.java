package dev.baton.spring;

import dev.baton.Baton;
import dev.baton.DistributedLock;
import dev.baton.spring.internal.name.NameText;
import org.springframework.integration.support.locks.LockRegistry;

/** Baton's exclusive locks as Spring Integration's {@link LockRegistry}. It keeps nothing per key, so none need expire. */
@SuppressWarnings("rawtypes") // The interface has no type parameter before Spring Integration 7.
public final class BatonLockRegistry implements LockRegistry {
    private final Baton baton;

    /** Creates a registry of this Baton's locks. */
    public BatonLockRegistry(Baton baton) {
        this.baton = baton;
    }

    /**
     * Returns the lock that is named by the key's text.
     *
     * @throws IllegalArgumentException if the key has no text that all processes agree on
     */
    @Override
    public DistributedLock obtain(Object lockKey) {
        return baton.lock(NameText.of(lockKey));
    }
}
