package dev.baton.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.util.ClassUtils;

class ConfigurationOrderTest {
    /** A changed order can make a condition fail in silence. An R2DBC application then has no transactions. */
    @Test
    void theStarterDoesNotChangeTheOrderOfOtherAutoConfigurations() {
        List<Class<?>> all = new ArrayList<>();
        for (String name : ImportCandidates.load(AutoConfiguration.class, null)) {
            try {
                all.add(ClassUtils.forName(name, null));
            } catch (ClassNotFoundException | LinkageError needsAnAbsentLibrary) {
                // Boot would not apply this configuration either.
            }
        }
        List<Class<?>> withBaton = sorted(all);

        assertThat(all.remove(BatonAutoConfiguration.class)).isTrue();
        withBaton.remove(BatonAutoConfiguration.class);
        assertThat(withBaton).isEqualTo(sorted(all));
    }

    private static List<Class<?>> sorted(List<Class<?>> configurations) {
        return new ArrayList<>(
                List.of(Configurations.getClasses(AutoConfigurations.of(configurations.toArray(Class<?>[]::new)))));
    }
}
