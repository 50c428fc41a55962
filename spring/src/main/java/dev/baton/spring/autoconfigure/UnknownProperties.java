package dev.baton.spring.autoconfigure;

import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.beans.PropertyMatches;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Stops the start-up if a {@code baton.*} property is misspelt, which Boot would ignore. A misspelt namespace or store
 * would put this instance's locks where the other instances do not look.
 */
record UnknownProperties(Environment environment) implements BeanFactoryPostProcessor {
    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("baton");
    private static final List<String> KNOWN = Arrays.stream(BatonProperties.class.getRecordComponents())
            .map(RecordComponent::getName)
            .toList();

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names) {
                boolean variables = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
                names.stream().filter(PREFIX::isAncestorOf).forEach(name -> check(name, variables));
            }
        }
    }

    /**
     * An environment variable is refused only if it is close to a known name. Other programs set variables too: for a
     * service named "baton", Kubernetes sets {@code BATON_PORT}.
     */
    private static void check(ConfigurationPropertyName name, boolean isVariable) {
        // A variable may have an underscore where the property has a dash.
        String letters = IntStream.range(1, name.getNumberOfElements())
                .mapToObj(index -> name.getElement(index, Form.UNIFORM))
                .collect(Collectors.joining(isVariable ? "" : "."));
        if (KNOWN.stream().anyMatch(letters::equalsIgnoreCase)) {
            return;
        }
        List<String> similar =
                List.of(PropertyMatches.forField(letters, BatonProperties.class).getPossibleMatches());
        if (!similar.isEmpty()) {
            throw new IllegalStateException(name + " is not a property of Baton. Did you mean " + keys(similar) + "?");
        }
        if (!isVariable) {
            throw new IllegalStateException(name + " is not a property of Baton. Its properties are " + keys(KNOWN));
        }
    }

    private static String keys(List<String> fields) {
        return fields.stream()
                .map(field -> "baton." + field.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
    }
}
