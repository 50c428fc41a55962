package dev.baton.spring;

import dev.baton.spring.autoconfigure.BatonAutoConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.context.PropertyPlaceholderAutoConfiguration;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.util.ClassUtils;

/** Builds an application from just the auto-configurations that a test needs, by their names in Boot 3 or 4. */
final class App {
    private final List<Class<?>> automatic = new ArrayList<>(List.of(
            BatonAutoConfiguration.class, AopAutoConfiguration.class, PropertyPlaceholderAutoConfiguration.class));
    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();

    private App() {}

    static App of(Class<?>... beans) {
        App app = new App();
        List.of(beans).forEach(app.context::register);
        return app.set("baton.request-timeout=" + Locks.REQUEST_TIMEOUT);
    }

    static App inMemory(Class<?>... beans) {
        return of(beans).set("baton.store=mem:");
    }

    App set(String... properties) {
        TestPropertyValues.of(properties).applyTo(context);
        return this;
    }

    App with(Consumer<AnnotationConfigApplicationContext> setUp) {
        setUp.accept(context);
        return this;
    }

    App withJdbc(String url) {
        return set("spring.datasource.url=" + url).withJdbc();
    }

    App withJdbc() {
        return auto("jdbc.", "DataSource", "JdbcTemplate", "DataSourceTransactionManager")
                .auto("transaction.", "Transaction");
    }

    App withJpa(String url) {
        return withJdbc(url)
                .either("autoconfigure.orm.jpa.HibernateJpa", "hibernate.autoconfigure.HibernateJpa")
                .set("spring.jpa.hibernate.ddl-auto=none");
    }

    App withSqlScripts() {
        return either("autoconfigure.sql.init.SqlInitialization", "jdbc.autoconfigure.DataSourceInitialization");
    }

    App withRedis() {
        return either("autoconfigure.data.redis.Redis", "data.redis.autoconfigure.DataRedis");
    }

    App withSslBundles() {
        return either("autoconfigure.ssl.Ssl", "autoconfigure.ssl.Ssl");
    }

    private App auto(String area, String... names) {
        for (String name : names) {
            either("autoconfigure." + area + name, area + "autoconfigure." + name);
        }
        return this;
    }

    private App either(String boot3, String boot4) {
        String name = "org.springframework.boot.%sAutoConfiguration".formatted(isBoot3() ? boot3 : boot4);
        automatic.add(ClassUtils.resolveClassName(name, null));
        return this;
    }

    private static boolean isBoot3() {
        return org.springframework.boot.SpringBootVersion.getVersion().startsWith("3.");
    }

    AnnotationConfigApplicationContext start() {
        context.register(Configurations.getClasses(AutoConfigurations.of(automatic.toArray(Class<?>[]::new))));
        context.refresh();
        return context;
    }
}
