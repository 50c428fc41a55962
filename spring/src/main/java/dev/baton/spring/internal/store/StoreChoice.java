package dev.baton.spring.internal.store;

import static org.springframework.util.Assert.state;

import com.mongodb.client.MongoClient;
import dev.baton.BatonBuilder;
import dev.baton.kubernetes.KubernetesStores;
import dev.baton.spi.StoreFactory;
import dev.baton.zookeeper.ZooKeeperStores;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.curator.framework.CuratorFramework;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Chooses the store. It never guesses, because instances that chose differently would not exclude each other. */
public final class StoreChoice {
    private static final Logger LOG = LoggerFactory.getLogger(StoreChoice.class);
    static final String SET_URI = "Set baton.store to a store's URI, such as redis://127.0.0.1:6379";

    /** The types of bean that can keep locks. Their classes may be absent, so they are given by name. */
    private enum Client {
        REDIS("org.springframework.data.redis.connection.RedisConnectionFactory", "redis.RedisStores"),
        CURATOR("org.apache.curator.framework.CuratorFramework", "zookeeper.ZooKeeperStores"),
        MONGODB("com.mongodb.client.MongoClient", "mongodb.MongoStores"),
        KUBERNETES("io.fabric8.kubernetes.client.KubernetesClient", "kubernetes.KubernetesStores"),
        SQL("javax.sql.DataSource", "jdbc.JdbcStores");

        private final String type;
        private final String entryPoint;

        Client(String type, String entryPoint) {
            this.type = type;
            this.entryPoint = entryPoint;
        }

        boolean hasModule() {
            return ClassUtils.isPresent("dev.baton." + entryPoint, null);
        }

        String artifact() {
            return "dev.baton:baton-" + entryPoint.substring(0, entryPoint.indexOf('.'));
        }
    }

    private record Candidate(String name, Client client) {
        String missingModule() {
            return "To keep locks in the bean " + name + ", add the dependency " + client.artifact() + ". ";
        }
    }

    private final ConfigurableListableBeanFactory beans;

    public StoreChoice(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Sets the builder's store, given the values of {@code baton.store} and {@code baton.store-bean}. */
    public void applyTo(BatonBuilder builder, @Nullable String store, @Nullable String storeBean) {
        String uri = Objects.requireNonNullElse(store, "").strip();
        String name = Objects.requireNonNullElse(storeBean, "").strip();
        state(uri.isEmpty() || name.isEmpty(), "Both baton.store and baton.store-bean are set. Remove one of them");
        if (!uri.isEmpty()) {
            builder.store(uri);
        } else if (!name.isEmpty()) {
            builder.store(open(named(name), true));
        } else {
            builder.store(beans.getBeanProvider(StoreFactory.class).getIfAvailable(() -> open(only(), false)));
        }
    }

    private Candidate named(String name) {
        Map<String, Candidate> candidates = candidates();
        Candidate candidate = candidates.get(name);
        if (candidate == null) {
            throw new IllegalStateException(
                    "baton.store-bean must name one of the beans that can keep locks: " + candidates.keySet());
        }
        state(candidate.client.hasModule(), candidate.missingModule() + "Or choose another bean");
        return candidate;
    }

    /** A bean counts only if the application has added Baton's module for it. */
    private Candidate only() {
        Map<String, Candidate> candidates = candidates();
        List<String> usable = candidates.values().stream()
                .filter(candidate -> candidate.client.hasModule())
                .map(Candidate::name)
                .toList();
        if (usable.isEmpty()) {
            StringBuilder message = new StringBuilder("Baton has no store. ");
            candidates.values().forEach(candidate -> message.append(candidate.missingModule()));
            throw new IllegalStateException(message + SET_URI + ", or to mem: in tests");
        }
        state(
                usable.size() == 1,
                "Baton could keep its locks in any of the beans " + usable
                        + ". Set baton.store-bean to one of them, or baton.store to a store's URI");
        return Objects.requireNonNull(candidates.get(usable.get(0)));
    }

    private Map<String, Candidate> candidates() {
        Map<String, Candidate> candidates = new LinkedHashMap<>();
        for (Client client : Client.values()) {
            if (ClassUtils.isPresent(client.type, null)) {
                Class<?> type = ClassUtils.resolveClassName(client.type, null);
                for (String name : BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type)) {
                    if (!ScopedProxyUtils.isScopedTarget(name)) {
                        candidates.put(name, new Candidate(name, client));
                    }
                }
            }
        }
        return candidates;
    }

    private StoreFactory open(Candidate candidate, boolean named) {
        String name = candidate.name;
        Object bean = beans.getBean(name);
        beans.registerDependentBean(name, "baton"); // The bean is then destroyed after the Baton.
        LOG.info("Keeping locks in the bean {}", name);
        return switch (candidate.client) {
            case REDIS -> RedisBean.store(name, bean, beans);
            case CURATOR -> ZooKeeperStores.of((CuratorFramework) bean);
            case MONGODB -> MongoBean.store(name, (MongoClient) bean, beans.getBean(Environment.class));
            case KUBERNETES -> KubernetesStores.of((KubernetesClient) bean);
            case SQL -> DataSourceBean.store(name, (DataSource) bean, named);
        };
    }

    /** Returns the classes that are looked up by name, which a native image must be told about. */
    public static List<String> classesFoundByName() {
        return Arrays.stream(Client.values())
                .flatMap(client -> Stream.of(client.type, "dev.baton." + client.entryPoint))
                .toList();
    }
}
