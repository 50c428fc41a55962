package dev.baton.spring.autoconfigure;

import static org.springframework.aot.hint.MemberCategory.INVOKE_PUBLIC_METHODS;

import dev.baton.DistributedLock;
import dev.baton.spring.internal.store.RedisProperties;
import dev.baton.spring.internal.store.StoreChoice;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;
import org.springframework.util.ClassUtils;

/** Tells a native image about the resources, reflection and proxies that Baton uses. */
final class BatonRuntimeHints implements RuntimeHintsRegistrar {
    private static final String TTL_LOCK = "org.springframework.integration.support.locks.DistributedLock";

    /** Baton asks whether this version of Lettuce or Spring Data has certain public methods. */
    private static final List<String> LETTUCE = List.of(
            "io.lettuce.core.RedisURI",
            "io.lettuce.core.pubsub.api.async.RedisPubSubAsyncCommands",
            "org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources()
                .registerPattern("dev/baton/redis/**")
                .registerPattern("dev/baton/jdbc/**")
                .registerPattern("META-INF/services/dev.baton.spi.StoreProvider");
        StoreChoice.classesFoundByName().forEach(name -> hints.reflection().registerTypeIfPresent(loader, name));
        LETTUCE.forEach(name -> hints.reflection().registerTypeIfPresent(loader, name, INVOKE_PUBLIC_METHODS));
        if (ClassUtils.isPresent("org.springframework.data.redis.connection.RedisConnectionFactory", loader)
                && ClassUtils.isPresent("dev.baton.redis.RedisStores", loader)) {
            BindableRuntimeHintsRegistrar.forTypes(RedisProperties.class).registerHints(hints);
        }
        hints.reflection().registerType(BatonProperties.class, type -> type.withMembers(INVOKE_PUBLIC_METHODS));
        for (String indicator : BatonHealth.INDICATORS) {
            if (ClassUtils.isPresent(indicator, loader)) {
                String health = indicator.substring(0, indicator.lastIndexOf("Indicator"));
                hints.proxies().registerJdkProxy(TypeReference.of(indicator));
                List.of(indicator, health, health + "$Builder")
                        .forEach(name -> hints.reflection().registerTypeIfPresent(loader, name, INVOKE_PUBLIC_METHODS));
            }
        }
        if (ClassUtils.isPresent(TTL_LOCK, loader)) {
            hints.proxies().registerJdkProxy(TypeReference.of(DistributedLock.class), TypeReference.of(TTL_LOCK));
            hints.reflection()
                    .registerType(DistributedLock.class, INVOKE_PUBLIC_METHODS)
                    .registerType(TypeReference.of(TTL_LOCK), INVOKE_PUBLIC_METHODS);
        }
    }
}
