package dev.baton.acceptance;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the structure that ARCHITECTURE.md describes. */
class LayeringTest {
    private static final int MAX_FILES_IN_A_PACKAGE = 22;
    private static final String[] SHARED = {"dev.baton", "dev.baton.inspect", "dev.baton.spi", "dev.baton.support.."};
    private static final String[] BASICS = {"java..", "javax..", "org.slf4j..", "org.jspecify.."};

    private static final JavaClasses CODE = new ClassFileImporter()
            .importPaths(Stream.of(
                            "core",
                            "stores/redis",
                            "stores/jdbc",
                            "stores/zookeeper",
                            "stores/mongodb",
                            "stores/etcd",
                            "stores/kubernetes",
                            "reactor",
                            "spring",
                            "cli",
                            "terminal")
                    .map(module -> Checkout.ROOT.resolve(module).resolve("target/classes"))
                    .toList());

    @ParameterizedTest
    @CsvSource({
        "dev.baton.internal.., jdk.jfr..",
        "dev.baton.support.., ''",
        "dev.baton.redis.., io.lettuce.. io.netty.. reactor..",
        "dev.baton.zookeeper.., org.apache.curator.. org.apache.zookeeper..",
        "dev.baton.jdbc.., org.postgresql..",
        "dev.baton.mongodb.., com.mongodb.. org.bson..",
        "dev.baton.etcd.., com.google.gson..",
        "dev.baton.kubernetes.., io.fabric8..",
        "dev.baton.reactor.., reactor.. org.reactivestreams.. org.springframework.transaction.reactive"
    })
    void eachPartUsesOnlyTheApiTheSharedCodeAndItsOwnLibraries(String part, String libraries) {
        String[] allowed = Stream.of(
                        SHARED, BASICS, (part + " " + libraries).strip().split(" ", -1))
                .flatMap(Stream::of)
                .toArray(String[]::new);

        classes()
                .that()
                .resideInAPackage(part)
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(allowed))
                .check(CODE);
    }

    @Test
    void onlyTheBuilderUsesTheEngine() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.baton.internal..")
                .and()
                .haveNameNotMatching("dev\\.baton\\.BatonBuilder.*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.baton.internal..")
                .check(CODE);
    }

    @Test
    void thePackagesInsideCoreFormNoCycle() {
        slices().matching("dev.baton.internal.(*)..").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void noInternalPackageIsCrowded() {
        assertThat(CODE.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getName().endsWith("-info"))
                        .filter(type -> !type.getPackageName().equals("dev.baton"))
                        .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting())))
                .allSatisfy((name, files) -> assertThat(files).as(name).isLessThanOrEqualTo(MAX_FILES_IN_A_PACKAGE));
    }

    @Test
    void nothingReadsThePrivateMembersOfOtherLibraries() {
        noClasses()
                .should()
                .callMethodWhere(describe(
                        "makes a member accessible",
                        call -> call.getName().matches("(try)?[sS]etAccessible|makeAccessible|privateLookupIn")))
                .check(CODE);
    }

    @Test
    void theProductUsesNoOtherLockLibraryAndNoTestCode() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.redisson..",
                        "org.apache.curator.framework.recipes..",
                        "org.springframework.integration.jdbc..",
                        "org.springframework.integration.redis..",
                        "dev.baton.testkit..",
                        "dev.baton.testservers..")
                .check(CODE);
    }
}
