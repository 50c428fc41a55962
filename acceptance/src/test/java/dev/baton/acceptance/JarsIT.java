package dev.baton.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Looks at the jars in the local repository. */
class JarsIT {
    private static final String VERSION = System.getProperty("baton.version");

    @ParameterizedTest
    @CsvSource({
        "baton-core, dev.baton",
        "baton-redis, dev.baton.redis",
        "baton-jdbc, dev.baton.jdbc",
        "baton-zookeeper, dev.baton.zookeeper",
        "baton-mongodb, dev.baton.mongodb",
        "baton-etcd, dev.baton.etcd",
        "baton-kubernetes, dev.baton.kubernetes",
        "baton-reactor, dev.baton.reactor",
        "baton-spring-boot-starter, dev.baton.spring",
        "baton-testkit, dev.baton.testkit"
    })
    void eachLibraryHasAModuleNameSourcesAndJavadoc(String artifact, String module) {
        assertThat(ModuleFinder.of(jar(artifact, "")).find(module)).isPresent();
        assertThat(jar(artifact, "-sources")).isNotEmptyFile();
        assertThat(jar(artifact, "-javadoc")).isNotEmptyFile();
    }

    private static Path jar(String artifact, String classifier) {
        return Path.of(System.getProperty("maven.repo.local"), "dev", "baton", artifact, VERSION)
                .resolve(artifact + "-" + VERSION + classifier + ".jar");
    }
}
