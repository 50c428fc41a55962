package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoredClaim;
import dev.baton.testkit.Child;
import dev.baton.testkit.ChildJvm;
import dev.baton.testkit.Link;
import dev.baton.testkit.servers.Route;
import dev.baton.testservers.redis.RedisGroup;
import dev.baton.testservers.redis.RedisSentinel;
import dev.baton.testservers.redis.RedisServer;
import dev.baton.testservers.redis.RedisSetup;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The classic failures, with the lease and the guard time that users get. A holder that the store forgets is also cut
 * off here, which is the worst case: it cannot learn of that, and stays valid for as long as it ever may.
 */
@Execution(CONCURRENT)
class DefaultSettingsTest extends RedisTestBase {
    private static final Duration LEASE = Duration.ofSeconds(10);
    private static final RedisSetup SETUP =
            RedisSetup.defaults().withPeerProxies().withFailureTimeout(Duration.ofSeconds(4));

    @Test
    void aKilledHolderIsReplacedWithinALeaseAndThreeSeconds() {
        RedisServer server = own(RedisServer.start());
        Child holder = own(ChildJvm.start(HolderProcess.class, server.uri(), LEASE.toString()));
        Baton successor = connectOnDefaults(server.uri());
        long token = Long.parseLong(holder.awaitLine("holding ").replaceAll("\\D", ""));

        holder.kill();
        long killedAt = System.nanoTime();
        Hold next = hold(successor, NAME);

        assertThat(report("kill", System.nanoTime() - killedAt)).isLessThan(LEASE.plusSeconds(3));
        assertThat(next.token()).isGreaterThan(token);
    }

    @Test
    void nobodyEntersAfterAnEmptyRestartWhileTheOldHolderIsValid() {
        RedisServer server = own(RedisServer.start());
        Route route = own(server.route());
        Hold old = hold(connectOnDefaults(route.uri()), NAME);
        Baton successor = connectOnDefaults(server.uri());

        route.stall();
        server.restartEmpty();

        join(succeed(old, successor, NAME));
    }

    @Test
    void aHolderThatIsCutOffIsToldBeforeAnotherEnters() {
        RedisServer server = own(RedisServer.start());
        Route route = own(server.route());
        Hold old = hold(connectOnDefaults(route.uri()), NAME);
        Baton successor = connectOnDefaults(server.uri());
        CompletableFuture<Long> told = new CompletableFuture<>();
        old.onLost(() -> told.complete(System.nanoTime()));

        route.stall();
        long entered = join(succeed(old, successor, NAME));

        assertThat(entered - join(told)).isPositive();
    }

    @ParameterizedTest
    @EnumSource
    void thePrimaryIsKilledWithReplicationStalled(Replicated kind) {
        killPrimary(kind, Link::stall);
    }

    @ParameterizedTest
    @EnumSource
    void thePrimaryIsKilledWithTheReplicationLinkClosed(Replicated kind) {
        killPrimary(kind, Link::refuse);
    }

    private void killPrimary(Replicated kind, Consumer<Link> breakReplication) {
        RedisGroup group = own(kind.start(SETUP));
        Route route = own(group.route());
        Baton holder = connectOnDefaults(route.uri());
        Baton successor = connectOnDefaults(own(group.route()).uri());
        RedisServer primary = Replicated.primaryOf(group, NAME);
        RedisServer replica = group.replicasOf(primary).get(0);

        breakReplication.accept(group.replicationFrom(primary));
        Hold old = hold(holder, NAME);
        route.stall();
        primary.kill();

        awaitSuccession(kind, replica, succeed(old, successor, NAME));
    }

    @ParameterizedTest
    @EnumSource
    void aHolderIsCutOffTogetherWithTheOldPrimary(Replicated kind) {
        RedisGroup group = own(kind.start(SETUP));
        Route minority = own(group.route());
        Route majority = own(group.route());
        Baton holder = connectOnDefaults(minority.uri());
        Baton successor = connectOnDefaults(majority.uri());
        RedisServer primary = Replicated.primaryOf(group, NAME);
        RedisServer replica = group.replicasOf(primary).get(0);

        group.replicationFrom(primary).stall();
        Hold old = hold(holder, NAME);
        group.peersOf(primary).stall();
        majority.to(primary).stall();
        group.servers().stream()
                .filter(other -> !other.equals(primary))
                .forEach(other -> minority.to(other).stall());

        awaitSuccession(kind, replica, succeed(old, successor, NAME));
    }

    /** For all that the waiter knows, the Sentinels have replaced its server, and the successor renews the holder. */
    @Test
    void aPrimaryThatMayHaveBeenReplacedLetsNoHolderExpire() {
        RedisSentinel group = own(RedisSentinel.start());
        Route route = own(group.route());
        BareClient waiter = own(new BareClient(route.uri()));
        Claim waiting = waiter.exclusive(NAME);
        try (BareClient holder = new BareClient(group.uri(), Duration.ofSeconds(2))) {
            group.sentinels().forEach(sentinel -> route.to(sentinel).stall());
            holder.claim(holder.exclusive(NAME));
        }
        eventually(() -> assertThat(join(waiter.store.inspect(NAME))).isEmpty());

        CompletableFuture<Answer> answer = waiter.store.claim(waiting, true);

        assertThat(join(waiter.store.inspect(NAME)))
                .extracting(StoredClaim::grant)
                .containsExactly(0L);
        route.heal();
        assertThat(join(answer)).isInstanceOf(Answer.Granted.class);
    }

    private Baton connectOnDefaults(String uri) {
        return own(onDefaults(uri).connect());
    }

    private static void awaitSuccession(Replicated kind, RedisServer replica, CompletableFuture<Long> entered) {
        replica.awaitPromotion();
        long promoted = System.nanoTime();

        assertThat(report(kind + " promotion", join(entered) - promoted)).isLessThan(LEASE.plusSeconds(5));
    }

    private static Duration report(String event, long nanos) {
        System.out.printf("From %s to grant: %.1f s%n", event, nanos / 1e9);
        return Duration.ofNanos(nanos);
    }
}
