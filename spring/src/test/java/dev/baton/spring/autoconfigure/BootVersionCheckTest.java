package dev.baton.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;

class BootVersionCheckTest {
    @ParameterizedTest
    @ValueSource(strings = {"2.3.12.RELEASE", "2.7.18", "3.0.0", "3.2.12"})
    void refusesAnOldBoot(String version) {
        assertThatIllegalStateException()
                .isThrownBy(() -> BootVersionCheck.check(version))
                .withMessageContainingAll("needs Spring Boot 3.3 or later", version);
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"3.3.0", "3.10.1", "4.0.0-M1", "10.0.0"})
    void acceptsANewOrUnknownBoot(String version) {
        assertThatCode(() -> BootVersionCheck.check(version)).doesNotThrowAnyException();
    }

    @Test
    void runsInEveryApplication() {
        assertThat(new SpringApplication().getInitializers()).hasAtLeastOneElementOfType(BootVersionCheck.class);
    }
}
