package dev.baton.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.testkit.Child;
import dev.baton.testkit.Poll;
import dev.baton.testservers.redis.RedisServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds a stranger's project from the README's own snippets, against the installed artifacts. */
class OutsideProjectIT {
    private static final String POM = """
            <project xmlns="http://maven.apache.org/POM/4.0.0">
              <modelVersion>4.0.0</modelVersion>
              <groupId>org.example</groupId><artifactId>%s</artifactId><version>1</version>
              %s
            </project>
            """;
    private static final String PARENT = """
            <packaging>pom</packaging>
            <modules><module>redis</module><module>jdbc</module><module>zookeeper</module></modules>
            """;
    private static final String FROM_BOM = """
            <dependencyManagement><dependencies><dependency>
              <groupId>dev.baton</groupId><artifactId>baton-bom</artifactId><version>%s</version>
              <type>pom</type><scope>import</scope>
            </dependency></dependencies></dependencyManagement>
            <dependencies><dependency><groupId>dev.baton</groupId><artifactId>baton-%s</artifactId></dependency></dependencies>
            """;
    private static final String MAIN = """
            import dev.baton.*;
            import java.time.Duration;

            public class Main {
                public static void main(String[] args) throws Exception {
            %s
                }
            }
            """;

    @TempDir
    static Path project;

    private static RedisServer redis;

    @BeforeAll
    static void build() throws IOException {
        redis = RedisServer.start();
        String version = System.getProperty("baton.version");
        String code = Checkout.readmeBlocks("java").get(0).replace("redis://127.0.0.1:6379", redis.uri());
        Map<String, String> files = Map.of(
                "pom.xml", POM.formatted("outside", PARENT),
                "redis/pom.xml",
                        POM.formatted(
                                "redis",
                                "<dependencies>" + Checkout.readmeBlocks("xml").get(0) + "</dependencies>"),
                "redis/src/main/java/Main.java", MAIN.formatted(code),
                "jdbc/pom.xml", POM.formatted("jdbc", FROM_BOM.formatted(version, "jdbc")),
                "zookeeper/pom.xml", POM.formatted("zookeeper", FROM_BOM.formatted(version, "zookeeper")));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = project.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
        }
        List<String> command = List.of(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "-B",
                "-f",
                project.toString(),
                "-Dmaven.repo.local=" + System.getProperty("maven.repo.local"),
                "-Dmaven.compiler.release=17",
                "-Dmdep.outputFile=classpath",
                "org.apache.maven.plugins:maven-compiler-plugin:3.16.0:compile",
                "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath");
        try (Child maven = Child.start(command)) {
            // On a fresh machine Maven first downloads its plugins, which can take longer than Child waits.
            Poll.within(Duration.ofMinutes(10), () -> !maven.isAlive());
            assertThat(maven.awaitExit()).as(maven::output).isZero();
        }
    }

    @AfterAll
    static void stopRedis() {
        redis.close();
    }

    @Test
    void theReadmeProgramTakesItsLockOnDefaultSettings() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = project.resolve("redis/target/classes") + File.pathSeparator + classPath("redis");

        assertThat(Child.run(List.of(java, "-cp", classPath, "Main"))).containsPattern("Selling with token \\d{19}");
    }

    @Test
    void eachStoreBringsOnlyItsOwnClient() throws IOException {
        assertThat(jars("jdbc").split(" ", -1))
                .extracting(jar -> jar.replaceFirst("-\\d.*", ""))
                .containsExactlyInAnyOrder("baton-jdbc", "baton-core", "slf4j-api", "jspecify");
        assertThat(jars("redis"))
                .contains("lettuce-core")
                .doesNotContain("curator", "zookeeper", "jdbc", "junit", "logback");
        assertThat(jars("zookeeper"))
                .contains("curator-framework")
                .doesNotContain("lettuce", "recipes", "jdbc", "junit", "logback");
    }

    private static String classPath(String module) throws IOException {
        return Files.readString(project.resolve(module).resolve("classpath"));
    }

    private static String jars(String module) throws IOException {
        return Stream.of(classPath(module).split(File.pathSeparator, -1))
                .map(jar -> Path.of(jar).getFileName().toString())
                .collect(Collectors.joining(" "));
    }
}
