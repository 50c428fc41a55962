package dev.baton.spring.autoconfigure;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Refuses a Spring Boot that is too old, before the starter's other classes fail to load. It is listed in {@code
 * spring.factories}, and must use only what every version of Boot has.
 */
final class BootVersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    private static final Pattern TOO_OLD = Pattern.compile("([12]|3\\.[012])\\..*");

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        check(SpringBootVersion.getVersion());
    }

    static void check(@Nullable String version) {
        if (version != null && TOO_OLD.matcher(version).matches()) {
            throw new IllegalStateException("Baton's starter needs Spring Boot 3.3 or later, but this application has "
                    + version + ". Upgrade Spring Boot, or remove the starter and make a bean with Baton.builder()");
        }
    }
}
