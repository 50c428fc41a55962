package dev.baton.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.testkit.Child;
import dev.baton.testkit.Poll;
import dev.baton.testkit.Scratch;
import dev.baton.testkit.servers.Topology;
import dev.baton.testservers.Needs;
import dev.baton.testservers.Program;
import dev.baton.testservers.records.EtcdCluster;
import dev.baton.testservers.records.KubernetesApiServer;
import dev.baton.testservers.records.MongoServer;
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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Builds a user's project with a module for each installed artifact. The stores run the README's own program. */
@Execution(ExecutionMode.CONCURRENT)
class OutsideProjectIT {
    private static final String TOKEN = "Selling with token \\d+";
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final String POM = """
            <project xmlns="http://maven.apache.org/POM/4.0.0">
              <modelVersion>4.0.0</modelVersion>
              <groupId>org.example</groupId><artifactId>%s</artifactId><version>1</version>
              %s
            </project>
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
    private static final Map<String, String> OTHER_PROGRAMS = Map.of("reactor", """
            try (Baton baton = Baton.connect(args[0])) {
                System.out.println(dev.baton.reactor.ReactorLocks.withLock(baton.lock("stock"), Duration.ofSeconds(5),
                        hold -> reactor.core.publisher.Mono.just("Selling with token " + hold.token())).block());
            }
            """, "kotlin", """
            try (Baton baton = Baton.connect(args[0])) {
                System.out.println(kotlinx.coroutines.BuildersKt.<String>runBlocking(
                        kotlin.coroutines.EmptyCoroutineContext.INSTANCE,
                        (scope, next) -> dev.baton.kotlin.LocksKt.<String>withLock(baton.lock("stock"), Duration.ofSeconds(5),
                                (inner, hold, unused) -> "Selling with token " + hold.token(), next)));
            }
            """);
    private static final List<String> MODULES =
            List.of("core", "redis", "jdbc", "zookeeper", "mongodb", "etcd", "kubernetes", "reactor", "kotlin");

    @TempDir
    static Path project;

    @BeforeAll
    static void build() throws IOException {
        String readmeProgram = Checkout.readmeBlocks("java").get(1).replace("\"redis://127.0.0.1:6379\"", "args[0]");
        String modules = MODULES.stream().collect(Collectors.joining("</module><module>", "<module>", "</module>"));
        Scratch.write(
                project.resolve("pom.xml"),
                POM.formatted("outside", "<packaging>pom</packaging><modules>" + modules + "</modules>"));
        for (String module : MODULES) {
            String dependencies = module.equals("redis")
                    ? "<dependencies>" + Checkout.readmeBlocks("xml").get(0) + "</dependencies>"
                    : FROM_BOM.formatted(System.getProperty("baton.version"), module);
            Scratch.write(project.resolve(module + "/pom.xml"), POM.formatted(module, dependencies));
            Scratch.write(
                    project.resolve(module + "/src/main/java/Main.java"),
                    MAIN.formatted(OTHER_PROGRAMS.getOrDefault(module, readmeProgram)));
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

    @Test
    void locksOnRedisFromTheClassPathAndFromTheModulePath() throws IOException {
        try (RedisServer redis = RedisServer.start()) {
            assertThat(run("redis", redis.uri())).containsPattern(TOKEN);

            String classes = project.resolve("redis/target/classes").toString();
            assertThat(Child.run(List.of(
                            JAVA,
                            "-p",
                            classPath("redis"),
                            "--add-modules=dev.baton",
                            "-cp",
                            classes,
                            "Main",
                            redis.uri())))
                    .containsPattern(TOKEN);
        }
    }

    @Test
    @Needs(Program.MONGODB)
    void locksOnMongoDb() throws IOException {
        assertLocks("mongodb", MongoServer.start());
    }

    @Test
    void locksOnEtcd() throws IOException {
        assertLocks("etcd", EtcdCluster.startSingle());
    }

    @Test
    @Needs(Program.KUBE_APISERVER)
    void locksOnKubernetes() throws IOException {
        assertLocks("kubernetes", KubernetesApiServer.start());
    }

    @Test
    void locksWithReactorAndWithCoroutines() throws IOException {
        assertThat(run("reactor", "mem:")).containsPattern(TOKEN);
        assertThat(run("kotlin", "mem:")).containsPattern(TOKEN);
    }

    @Test
    void eachArtifactBringsOnlyWhatItNeeds() throws IOException {
        assertThat(jars("core")).containsExactlyInAnyOrder("baton-core", "slf4j-api", "jspecify");
        assertThat(jars("jdbc")).containsExactlyInAnyOrder("baton-jdbc", "baton-core", "slf4j-api", "jspecify");
        assertThat(jars("redis")).contains("lettuce-core").noneMatch(jar -> jar.matches(".*(curator|jdbc|kotlin).*"));
        assertThat(jars("zookeeper"))
                .contains("curator-framework")
                .noneMatch(jar -> jar.matches(".*(lettuce|recipes|jdbc|reactor).*"));
        assertThat(jars("kotlin")).noneMatch(jar -> jar.contains("reactor"));
        for (String module : MODULES) {
            assertThat(jars(module)).noneMatch(jar -> jar.matches(".*(junit|logback|spring).*"));
        }
    }

    private static void assertLocks(String module, Topology servers) throws IOException {
        try (servers) {
            assertThat(run(module, servers.uri())).containsPattern(TOKEN);
        }
    }

    private static String run(String module, String uri) throws IOException {
        String classPath = project.resolve(module + "/target/classes") + File.pathSeparator + classPath(module);
        return Child.run(List.of(JAVA, "-XX:TieredStopAtLevel=1", "-cp", classPath, "Main", uri));
    }

    private static String classPath(String module) throws IOException {
        return Files.readString(project.resolve(module).resolve("classpath"));
    }

    /** Returns the names of a module's dependencies, without their versions. */
    private static List<String> jars(String module) throws IOException {
        return Stream.of(classPath(module).split(File.pathSeparator, -1))
                .map(jar -> Path.of(jar).getFileName().toString().replaceFirst("-\\d.*", ""))
                .toList();
    }
}
