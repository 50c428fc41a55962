package dev.baton.benchmarks.locks;

import com.zaxxer.hikari.HikariDataSource;
import java.net.URI;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.support.locks.LockRegistry;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** Spring Integration's registries, on the connection factory and the pool that Spring Boot would give them. */
public final class SpringIntegrationLocks implements Locks {
    private final LockRegistry<?> registry;
    private final Runnable disconnect;

    private SpringIntegrationLocks(LockRegistry<?> registry, Runnable disconnect) {
        this.registry = registry;
        this.disconnect = disconnect;
    }

    public static Locks connect(String uri) {
        return uri.startsWith("jdbc:") ? onSql(uri) : onRedis(URI.create(uri));
    }

    /** Runs the schema that ships with the library, passing over what exists already. */
    public static void createTable(String url) {
        String dialect = url.startsWith("jdbc:postgresql") ? "postgresql" : "mysql";
        ResourceDatabasePopulator schema = new ResourceDatabasePopulator(
                new ClassPathResource("org/springframework/integration/jdbc/schema-" + dialect + ".sql"));
        schema.setContinueOnError(true);
        schema.execute(new DriverManagerDataSource(url));
    }

    private static Locks onRedis(URI uri) {
        LettuceConnectionFactory connections = new LettuceConnectionFactory(uri.getHost(), uri.getPort());
        connections.start();
        RedisLockRegistry registry = new RedisLockRegistry(connections, "spring");
        return new SpringIntegrationLocks(registry, () -> {
            registry.destroy();
            connections.destroy();
        });
    }

    private static Locks onSql(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        DefaultLockRepository repository = new DefaultLockRepository(pool);
        repository.setTransactionManager(new JdbcTransactionManager(pool));
        repository.afterPropertiesSet();
        repository.afterSingletonsInstantiated();
        repository.start();
        return new SpringIntegrationLocks(new JdbcLockRegistry(repository), pool::close);
    }

    @Override
    public void hold(Mode mode, String name, Body body) {
        Locks.under(registry.obtain(name), body);
    }

    @Override
    public void close() {
        disconnect.run();
    }
}
