package dev.baton.compare.mistakes;

import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.strategy.WithReentrantLock;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.stereotype.Component;

/** MISTAKE: the lock is a field, and this scope makes a new bean for each call. It fails even in one process. */
@Component("strategy:lock-per-bean")
@Scope(value = BeanDefinition.SCOPE_PROTOTYPE, proxyMode = ScopedProxyMode.TARGET_CLASS)
class LockPerBean extends WithReentrantLock {
    LockPerBean(SqlInventory inventory) {
        super(inventory);
    }
}
