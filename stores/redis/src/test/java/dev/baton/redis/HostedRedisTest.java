package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.testkit.Direction;
import dev.baton.testkit.servers.Route;
import dev.baton.testservers.redis.RedisCluster;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.TlsRedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;

/** The restrictions and mishaps of a Redis that somebody else runs. */
class HostedRedisTest extends RedisTestBase {

    @Test
    void tlsVerifiesTheCertificateAndTheHostName() {
        TlsRedisServer server = own(TlsRedisServer.start());
        String trusting = NO_GUARD + "&tls-ca=" + server.certificate();

        hold(connect(server.tlsUri(), trusting), NAME).close();

        assertThatThrownBy(() -> connect(server.tlsUri(), NO_GUARD))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("certificate");
        assertThatThrownBy(() -> connect("rediss://127.0.0.1:" + server.tlsPort(), trusting))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("certificate");
    }

    @Test
    void aCaFileMayHaveSpacesAtTheEndsOfItsLines(@TempDir Path directory) throws IOException {
        TlsRedisServer server = own(TlsRedisServer.start());
        String pem = "\uFEFF" + Files.readString(server.certificate()).replace("\n", " \r\n  ");
        Path file = Files.writeString(directory.resolve("ca.pem"), pem);

        assertThat(hold(connect(server.tlsUri(), NO_GUARD + "&tls-ca=" + file), NAME)
                        .token())
                .isPositive();
    }

    @Test
    void valkeyIsAnotherNameOfTheSchemes() {
        TlsRedisServer server = own(TlsRedisServer.start());
        hold(connect(server.uri().replace("redis", "valkey"), NO_GUARD), NAME);

        assertThat(connect(server.tlsUri().replace("redis", "valkey"), NO_GUARD + "&tls-ca=" + server.certificate())
                        .lock(NAME)
                        .tryLock())
                .isFalse();
        assertThatThrownBy(() -> connect(server.tlsUri().replace("redis", "valkey"), NO_GUARD))
                .hasMessageContaining("certificate");
    }

    @Test
    @Execution(CONCURRENT)
    void theGuardCoversEviction() {
        RedisServer server = own(RedisServer.start("--maxmemory", "64mb", "--maxmemory-policy", "allkeys-lru"));
        Route route = own(server.route());
        Baton holder = connect(route.uri(), SHORT_GUARD);
        Baton successor = connect(server.uri(), SHORT_GUARD);
        Hold old = hold(holder, NAME);

        route.stall();
        server.call("CONFIG", "SET", "maxmemory", "1");
        eventually(() -> assertThat(server.info("evicted_keys")).isNotEqualTo("0"));
        server.call("CONFIG", "SET", "maxmemory", "64mb");

        join(succeed(old, successor, NAME));
        assertThat(successor.inspector().diagnose())
                .anyMatch(finding ->
                        finding.check().equals("eviction") && finding.severity() == Finding.Severity.WARNING);
    }

    /** Runs the first so many of the manual's ACL commands, and then these further rules. */
    private static void createUser(RedisServer server, int commands, String... rules) throws IOException {
        Files.readAllLines(Path.of("../../docs/stores/redis.md")).stream()
                .filter(line -> line.startsWith("ACL SETUSER baton "))
                .limit(commands)
                .forEach(line -> server.call(line.split(" ", -1)));
        server.call(Stream.concat(Stream.of("ACL", "SETUSER", "baton"), Stream.of(rules))
                .toArray(String[]::new));
    }

    private static String asUser(String uri) {
        return Uris.with(uri.replace("://", "://baton:secret@"), NO_GUARD);
    }

    @Test
    void theDocumentedRightsAreEnoughOnOneServer() throws Exception {
        RedisServer server = own(RedisServer.start());
        createUser(server, 1);

        assertEverythingWorks(asUser(server.uri()));
    }

    @Test
    void theDocumentedRightsAreEnoughInACluster() throws Exception {
        RedisCluster cluster = own(RedisCluster.start());
        for (RedisServer node : cluster.nodes()) {
            createUser(node, 2);
        }

        assertEverythingWorks(asUser(cluster.uri()));
    }

    private void assertEverythingWorks(String uri) throws InterruptedException {
        BareClient holder = own(new BareClient(uri));
        BareClient waiter = own(new BareClient(uri));
        Baton baton = connect(uri);
        Claim held = holder.exclusive(NAME);
        holder.claim(held);
        waiter.claim(waiter.exclusive(NAME));
        holder.release(held);
        baton.latch("ready", 1).countDown();

        eventually(() -> assertThat(waiter.notices).hasSize(1));
        assertThat(baton.latch("ready", 1).await(LONG_WAIT)).isTrue();
        assertThat(baton.inspector().locks("")).hasSize(1);
        assertThat(baton.inspector().diagnose())
                .filteredOn(finding -> List.of("rights", "notifications").contains(finding.check()))
                .isNotEmpty()
                .allMatch(finding -> finding.severity() == Finding.Severity.OK);
    }

    @Test
    void withoutChannelsWaitersPoll() throws IOException {
        RedisServer server = own(RedisServer.start());
        createUser(server, 1, "resetchannels");
        BareClient holder = own(new BareClient(asUser(server.uri())));
        BareClient waiter = own(new BareClient(asUser(server.uri())));
        Claim held = holder.exclusive(NAME);
        Claim waiting = waiter.exclusive(NAME);
        holder.claim(held);

        assertThat(((Answer.Waiting) waiter.claim(waiting)).recheck()).isLessThanOrEqualTo(Duration.ofMillis(25));
        holder.release(held);

        assertThat(waiter.renew(waiting)).isInstanceOf(Answer.Granted.class);
        assertThat(join(waiter.store.diagnose()))
                .anyMatch(finding ->
                        finding.check().equals("notifications") && finding.severity() == Finding.Severity.WARNING);
    }

    @Test
    void aUserWithoutInfoIsToldSo() throws IOException {
        RedisServer server = own(RedisServer.start());
        createUser(server, 1, "-info");

        assertThatThrownBy(() -> connect(asUser(server.uri())))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("INFO");
    }

    @Test
    void operationsKeepTheirOrderWhenTheScriptIsFlushed() {
        RedisServer server = own(RedisServer.start());
        Route route = own(server.route());
        route.delay(Duration.ofMillis(5)); // To a distant server, several batches are in flight at once.
        BareClient client = own(new BareClient(Uris.with(route.uri(), NO_GUARD)));
        BareClient neighbour = own(new BareClient(Uris.with(server.uri(), NO_GUARD)));
        Claim claim = client.exclusive(NAME);
        server.call("SCRIPT", "FLUSH");

        route.stall(Direction.REPLIES);
        CompletableFuture<Answer> claimed = client.store.claim(claim, true);
        eventually(() -> assertThat(route.heldBytes(Direction.REPLIES)).isPositive());
        join(neighbour.store.inspect(
                NAME)); // This loads the script, so a release that was sent now would overtake the claim.
        CompletableFuture<Void> released = client.store.release(claim);
        LockSupport.parkNanos(300_000_000); // Time for it to do so.
        route.resume();

        assertThat(join(claimed)).isInstanceOf(Answer.Granted.class);
        join(released);
        assertThat(join(client.store.inspect(NAME))).isEmpty();
    }

    @Test
    void locksWorkWhenMemoryIsFull() {
        RedisServer server = own(RedisServer.start());
        BareClient client = own(new BareClient(Uris.with(server.uri(), NO_GUARD)));
        Claim first = client.exclusive(NAME);
        Claim second = client.exclusive(NAME);
        Answer granted = client.claim(first);

        server.call("CONFIG", "SET", "maxmemory", "1");
        assertThatThrownBy(() -> server.call("SET", "key", "value")).hasMessageContaining("OOM");

        assertThat(client.renew(first)).isEqualTo(granted);
        assertThat(client.claim(second)).isInstanceOf(Answer.Waiting.class);
        client.release(first);
        assertThat(client.renew(second)).isInstanceOf(Answer.Granted.class);
    }

    @Test
    void aSilentConnectionIsReplacedInTimeToKeepTheHold() {
        RedisServer server = own(RedisServer.start());
        Route route = own(server.route());
        Baton baton = own(
                onDefaults(Uris.with(route.uri(), NO_GUARD)).lease(LONG_WAIT).connect());
        var kept = hold(baton, NAME);

        route.stallOpenConnections(Direction.BOTH);

        hold(baton, "other").close();
        assertThat(kept.isValid()).isTrue();
        assertThat(route.totalConnections()).isGreaterThan(1);
    }
}
