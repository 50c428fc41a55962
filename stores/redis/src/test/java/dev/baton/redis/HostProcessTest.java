package dev.baton.redis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.spi.Claim;
import dev.baton.spi.Store;
import dev.baton.testkit.Child;
import dev.baton.testkit.ChildJvm;
import dev.baton.testservers.redis.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.ref.WeakReference;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;

/** What the application around Baton may do to it. Each case runs in a JVM of its own. */
@Execution(CONCURRENT)
class HostProcessTest extends RedisTestBase {
    private final RedisServer server = own(RedisServer.start());
    private final String uri = Uris.with(server.uri(), NO_GUARD);

    private Child start(Class<?> program, String uri, String... jvmOptions) {
        return own(Child.start(ChildJvm.command(List.of(jvmOptions), program.getName(), uri)));
    }

    private static void assertSucceeds(Child child) {
        assertThat(child.awaitExit()).as(child::output).isZero();
    }

    @Test
    void locksWorkAgainAfterTheHeapWasFull() {
        Child child = start(FillsTheHeap.class, uri, "-Xmx48m", "-XX:-UseSerialGC", "-XX:+UseG1GC");

        eventually(
                () -> assertThat(server.values("PUBSUB", "CHANNELS", "*vcell")).isNotEmpty());
        child.await("work again", () -> {
            server.call("PUBLISH", "baton:{default}:vcell", ""); // The I/O thread needs memory for each message.
            return child.output().contains("works");
        });

        server.call("FLUSHALL");
        eventually(() -> assertThat(server.call("HEXISTS", "baton:{default}", "marker"))
                .as("a sweep")
                .isEqualTo("1"));
        eventually(() -> assertThat(server.info("connected_clients"))
                .as("Baton's and this question's")
                .isEqualTo("2"));
    }

    static final class FillsTheHeap {
        private static Object[] ballast;

        public static void main(String[] args) throws Exception {
            Store store = new BareClient(args[0]).store;
            Semaphore changes = new Semaphore(0);
            store.cells().orElseThrow().watch("cell", changes::release);
            changes.acquire();
            for (int round = 0; round < 4; round++) {
                fillTheHeap();
                Thread.sleep(200);
            }
            ballast = null;
            eventually(() -> assertThat(store.inspect(NAME)).succeedsWithin(Duration.ofSeconds(2)));
            changes.drainPermits();
            changes.acquire();
            System.out.println("works");
            System.in.read();
        }

        private static void fillTheHeap() {
            for (int size = 1 << 16; size > 0; size /= 16) {
                try {
                    while (true) {
                        Object[] more = new Object[size];
                        more[0] = ballast;
                        ballast = more;
                    }
                } catch (OutOfMemoryError full) {
                    // Smaller pieces may still fit.
                }
            }
        }
    }

    @Test
    void aClosedClientLetsItsClassLoaderBeCollected() {
        assertSucceeds(start(Redeploys.class, uri));
    }

    static final class Redeploys {
        public static void main(String[] args) throws Exception {
            WeakReference<ClassLoader> loader = deploy(args[0], List.of());
            for (int attempt = 0; attempt < 100 && loader.get() != null; attempt++) {
                System.gc();
                Thread.sleep(100);
            }
            System.exit(loader.get() == null ? 0 : 1);
        }
    }

    /** Runs {@link Application} in a class loader of its own, with these jars before those of the tests. */
    private static WeakReference<ClassLoader> deploy(String uri, List<String> jars) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : Stream.concat(
                        jars.stream(),
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator)))
                .toList()) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            ClassLoader own = Thread.currentThread().getContextClassLoader();
            Thread.currentThread().setContextClassLoader(loader);
            try {
                loader.loadClass(Application.class.getName())
                        .getMethod("run", String.class)
                        .invoke(null, uri);
            } finally {
                Thread.currentThread().setContextClassLoader(own);
            }
            return new WeakReference<>(loader);
        }
    }

    public static final class Application {
        private static final Duration WAIT = Duration.ofSeconds(30);

        public static void run(String uri) throws InterruptedException {
            try (Baton baton = Baton.builder()
                    .store(uri)
                    .requestTimeout(Duration.ofSeconds(30))
                    .connect()) {
                baton.lock("stock").acquire(WAIT).close();
                useOtherFeatures(baton);
            }
        }

        private static void useOtherFeatures(Baton baton) throws InterruptedException {
            try (Hold held = baton.lock("busy").acquireAsync(WAIT).join()) {
                baton.multiLock("a", "busy").tryAcquire(Duration.ofMillis(50));
                baton.fairLock("busy").tryAcquire(Duration.ofMillis(50));
                baton.inspector().show("busy");
            }
            baton.semaphore("permits", 2).acquire(1, WAIT).close();
            baton.resizableSemaphore("resizable", 2).acquire(1, WAIT).close();
            baton.job("job").runOnce(Instant.now(), () -> {});
            baton.cooldown("cooldown", WAIT).tryStart();
            baton.latch("latch", 1).countDown();
            baton.latch("latch", 1).await(WAIT);
            baton.election("election").stand(hold -> {}, () -> {}).close();
            baton.<Integer, Integer>batcher((name, hold, items) -> items).call("batch", 1, WAIT);
        }
    }

    @Test
    void runsOnTheModulePath(@TempDir Path directory) throws IOException {
        Path program = Files.writeString(directory.resolve("Main.java"), """
        class Main {
            public static void main(String[] args) {
                try (var baton = dev.baton.Baton.builder().store(args[0]).requestTimeout(java.time.Duration.ofSeconds(30)).connect()) {
                    System.out.println(baton.lock("stock").tryLock() + " in " + dev.baton.redis.RedisStores.class.getModule());
                    baton.lock("stock").unlock();
                }
            }
        }
        """);
        String modules = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(
                        entry -> entry.matches(
                                ".*(/(core|redis)/target/classes|/(baton-core|lettuce|netty|reacti?|redis-authx|slf4j|jspecify)[^/]*\\.jar)"))
                .collect(joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

        assertThat(Child.run(List.of(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-p",
                        modules,
                        "--add-modules",
                        "dev.baton.redis",
                        program.toString(),
                        uri)))
                .contains("true in module dev.baton.redis");
    }

    @Test
    void anOldLettuceIsNamed() {
        assertThatThrownBy(() -> deploy(uri, List.of("target/old-lettuce/lettuce-core.jar")))
                .rootCause()
                .hasMessageContaining("needs Lettuce 6.3");
    }

    @Test
    void aBlockedLogDoesNotStopTheIoThread() throws IOException {
        RewritingProxy proxy = own(new RewritingProxy(server, text -> text));
        server.call("ACL", "SETUSER", "default", "resetchannels");
        Child child = start(BlocksTheLog.class, Uris.with(proxy.uri(), NO_GUARD));
        child.awaitLine("waiting");

        proxy.resetConnections();
        child.send("");

        assertSucceeds(child);
    }

    static final class BlocksTheLog {
        public static void main(String[] args) throws IOException {
            BareClient client = new BareClient(args[0]);
            System.setErr(new PrintStream(new OutputStream() {
                @Override
                public void write(int any) {
                    new Semaphore(0).acquireUninterruptibly();
                }
            }));
            Claim held = client.exclusive(NAME);
            client.claim(held);
            client.claim(client.exclusive(NAME)); // Without channels, this waiter causes a warning.
            System.out.println("waiting");
            System.in.read();
            eventually(
                    () -> assertThat(client.store.renew(List.of(held)).get(0)).succeedsWithin(Duration.ofSeconds(2)));
            Runtime.getRuntime().halt(0);
        }
    }

    @Test
    void aLongStallOfTheIoThreadAtStartUpIsNotBlamedOnTheServer() {
        NettyCustomizer slowClassLoading = new NettyCustomizer() {
            @Override
            public void afterChannelInitialized(Channel channel) {
                channel.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelActive(ChannelHandlerContext context) throws InterruptedException {
                        // After this short stall and the delay, the check for a silent server is the next task.
                        Thread.sleep(200);
                        Callable<?> longStall = () -> {
                            Thread.sleep(8500);
                            return context.fireChannelActive();
                        };
                        context.executor().schedule(longStall, 80, TimeUnit.MILLISECONDS);
                    }
                });
            }
        };
        ClientResources resources =
                ClientResources.builder().nettyCustomizer(slowClassLoading).build();

        try (RedisClient client = RedisClient.create(resources);
                Baton baton = Baton.builder()
                        .store(RedisStores.of(client, RedisURI.create(server.uri()))
                                .unsafeWithoutGuard())
                        .connect()) {
            assertThat(baton.inspector().locks("")).isEmpty();
        } finally {
            resources.shutdown();
        }
    }

    @Test
    void aClientFollowsItsHostNameAlthoughTheOldPrimaryStillAnswers(@TempDir Path directory) throws IOException {
        RedisServer successor = own(RedisServer.start());
        own(new RewritingProxy(successor, new InetSocketAddress("127.0.0.2", server.port()), text -> text));
        Path hosts = Files.writeString(directory.resolve("hosts"), "127.0.0.1 primary.test\n");
        start(
                        StaysConnected.class,
                        "redis://primary.test:" + server.port(),
                        "-Djdk.net.hosts.file=" + hosts,
                        "-Dsun.net.inetaddr.ttl=0")
                .awaitLine("connected");

        Files.writeString(hosts, "127.0.0.2 primary.test\n");

        eventually(() -> assertThat(successor.call("HEXISTS", "baton:{default}", "marker"))
                .isEqualTo("1"));
    }

    static final class StaysConnected {
        public static void main(String[] args) throws Exception {
            // Only the JDK's resolver reads the test's hosts file.
            RedisClient client = RedisClient.create(ClientResources.builder()
                    .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
                    .build());
            Baton.builder()
                    .store(RedisStores.of(client, RedisURI.create(args[0])).unsafeWithoutGuard())
                    .connect();
            System.out.println("connected");
            System.in.read();
        }
    }
}
