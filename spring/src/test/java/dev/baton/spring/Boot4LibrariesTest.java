package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.LockLostException;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.KubernetesApiServer;
import dev.baton.testservers.redis.RedisServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Files;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.redisson.config.Config;
import org.redisson.spring.data.connection.RedissonConnectionFactory;
import org.springframework.integration.support.locks.DistributedLock;
import org.springframework.integration.support.locks.LockRegistry;

/** The starter beside libraries whose tested versions need Spring 7. */
@Execution(ExecutionMode.CONCURRENT)
class Boot4LibrariesTest {
    @Test
    void findsRedisBesideRedissonsConnectionFactory() throws Exception {
        try (RedisServer redis = RedisServer.start()) {
            Config config = new Config();
            config.useSingleServer().setAddress(redis.uri()).setConnectionMinimumIdleSize(1);
            try (var app = App.of()
                    .with(context -> context.registerBean(
                            RedissonConnectionFactory.class, () -> new RedissonConnectionFactory(config)))
                    .set("spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + redis.port())
                    .start()) {
                StoreChoiceTest.assertExcludes(app, redis.uri());
            }
        }
    }

    record Aggregator(LockRegistry<DistributedLock> locks) {}

    @Test
    void aSpringIntegrationLockEndsAfterItsTimeToLive() throws Exception {
        try (var app = App.inMemory(Aggregator.class).start()) {
            Baton baton = app.getBean(Baton.class);
            DistributedLock lock = app.getBean(Aggregator.class).locks().obtain("order");

            assertThat(lock.tryLock(LONG, LONG)).isTrue();
            assertThat(Locks.inThread(() -> lock.tryLock(Duration.ZERO, LONG)).get())
                    .isFalse();
            lock.unlock();
            assertThat(Locks.isFree(baton, "order")).isTrue();

            lock.lock(Duration.ofMillis(200));
            Locks.until(() -> Locks.isFree(baton, "order"));
            assertThatThrownBy(lock::unlock).isInstanceOf(LockLostException.class);
        }
    }

    @Test
    @Needs(Program.KUBE_APISERVER)
    void usesTheApplicationsKubernetesClient() throws Exception {
        try (KubernetesApiServer cluster = KubernetesApiServer.start()) {
            var config = io.fabric8.kubernetes.client.Config.fromKubeconfig(Files.readString(cluster.kubeconfig()));
            config.setNamespace(KubernetesApiServer.NAMESPACE);
            try (var app = App.of()
                    .with(context -> context.registerBean(
                            KubernetesClient.class,
                            () -> new KubernetesClientBuilder()
                                    .withConfig(config)
                                    .build()))
                    .start()) {
                StoreChoiceTest.assertExcludes(app, cluster.uri());
            }
        }
    }
}
