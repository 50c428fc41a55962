package dev.baton.acceptance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.baton.BatonBuilder;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the layering that ARCHITECTURE.md describes. */
class LayeringTest {
    private static final String[] API = {"dev.baton", "dev.baton.inspect", "dev.baton.spi", "dev.baton.support.."};
    private static final String[] BASICS = {"java..", "javax..", "org.slf4j..", "org.jspecify.."};

    private static final JavaClasses CODE = new ClassFileImporter()
            .importPaths(
                    Stream.of("core", "stores/redis", "stores/jdbc", "stores/zookeeper", "spring", "cli", "testkit")
                            .map(module -> Checkout.ROOT.resolve(module).resolve("target/classes"))
                            .toList());

    @ParameterizedTest
    @CsvSource({
        "dev.baton.internal, jdk.jfr..",
        "dev.baton.internal.memory, ''",
        "dev.baton.redis, io.lettuce.. io.netty.. reactor..",
        "dev.baton.zookeeper, org.apache.curator.. org.apache.zookeeper..",
        "dev.baton.jdbc, org.postgresql.."
    })
    void theEngineAndEachStoreKnowOnlyTheApiAndTheirOwnClient(String part, String libraries) {
        String[] allowed = Stream.of(
                        API, BASICS, (part + " " + libraries).strip().split(" ", -1))
                .flatMap(Stream::of)
                .toArray(String[]::new);

        classes()
                .that()
                .resideInAPackage(part)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(CODE);
    }

    @Test
    void onlyTheBuilderReachesIntoTheEngine() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.baton.internal..")
                .and()
                .doNotBelongToAnyOf(BatonBuilder.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.baton.internal..")
                .check(CODE);
    }

    @Test
    void theProductUsesNoOtherLockLibrary() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.redisson..",
                        "org.apache.curator.framework.recipes..",
                        "org.springframework.integration.jdbc..",
                        "org.springframework.integration.redis..")
                .check(CODE);
    }

    @Test
    void theProductDoesNotUseItsTestkit() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.baton.testkit..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.baton.testkit..")
                .check(CODE);
    }
}
