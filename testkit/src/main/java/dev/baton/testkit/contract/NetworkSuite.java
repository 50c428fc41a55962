package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONG_LEASE;
import static dev.baton.testkit.contract.Await.assertPending;
import static dev.baton.testkit.contract.Await.assertThroughout;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.failureOf;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.since;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.StoreUnavailableException;
import dev.baton.testkit.Direction;
import dev.baton.testkit.Ports;
import dev.baton.testkit.servers.Route;
import dev.baton.testkit.servers.Server;
import dev.baton.testkit.servers.Topology;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The guarantees hold while the network between one client and the store fails. */
interface NetworkSuite {
    Duration REQUEST_TIMEOUT = Duration.ofSeconds(2);

    enum Fault {
        SILENCE,
        LATE_REQUESTS,
        REFUSAL
    }

    /** Returns the servers that the store's URI leads to. */
    Topology topology();

    @Check
    @Check.Slow
    default void aDisconnectedHoldIsInvalidBeforeTheNextCallerAcquires(Fixture test) throws InterruptedException {
        Route route = route(test);
        Baton disconnected = connect(test, route, LEASE);
        Hold hold = Mutex.LOCK.acquire(disconnected, test.name);
        CompletableFuture<Boolean> lossReported = new CompletableFuture<>();
        hold.onLost(() -> lossReported.complete(true));
        CompletableFuture<Hold> next = Mutex.LOCK.acquireAsync(test.b, test.name);
        CompletableFuture<Boolean> bothValid = next.thenApply(successor -> hold.isValid());

        route.stall();

        assertThat(join(bothValid)).isFalse();
        assertThat(join(lossReported)).isTrue();
        route.heal();
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
        eventually(() -> Mutex.LOCK.assertBusy(disconnected, test.name));
        assertThat(hold.isValid()).isFalse();
        assertThat(join(next).token()).isGreaterThan(hold.token());
        join(next).close();
    }

    @Check
    @Check.Slow
    default void aHoldSurvivesAnOutageThatDelaysOneRenewal(Fixture test) throws InterruptedException {
        Route route = route(test);
        Hold hold = Mutex.LOCK.acquire(connect(test, route, LEASE), test.name);
        Runnable stillValid = () -> assertThat(hold.isValid()).isTrue();

        route.stall();
        assertThroughout(hold.validFor().multipliedBy(2).dividedBy(5), stillValid);
        route.heal();

        assertThroughout(LEASE, stillValid);
        Mutex.LOCK.assertBusy(test.b, test.name);
        hold.close();
    }

    @Check
    @Check.Slow
    default void aWaiterIgnoresAGrantThatExpiredBeforeItArrived(Fixture test) throws InterruptedException {
        Route route = route(test);
        // The connection must outlast the outage, or the notification would be lost instead of late.
        BatonBuilder longTimeout = builderFor(test, route).lease(LEASE).requestTimeout(Await.LONGEST_WAIT);
        DistributedLock disconnected = test.connect(longTimeout).lock(test.name);
        Hold first = Mutex.LOCK.acquire(test.a, test.name);
        Task<Boolean> waiter = test.run(() -> lockAndUnlock(disconnected)).awaitBlocked();

        route.stall();
        first.close();
        Hold overtaking = Mutex.LOCK.acquire(test.c, test.name);
        route.heal();

        assertThroughout(LEASE.dividedBy(2), () -> assertThat(waiter).isNotDone());
        overtaking.close();
        join(waiter);
    }

    @Check.Slow
    @ParameterizedTest(name = "{0}")
    @EnumSource
    @Execution(ExecutionMode.CONCURRENT)
    default void inAnOutageTimedCallsFailOnTimeAndUntimedCallsWait(Fault fault, Fixture test) throws Exception {
        Route route = route(test);
        Baton disconnected = connect(test, route, LEASE);
        Duration wait = Duration.ofMillis(200);
        Duration schedulingSlack = Duration.ofSeconds(2);

        switch (fault) {
            case SILENCE -> route.stall();
            case LATE_REQUESTS -> route.stall(Direction.REQUESTS);
            case REFUSAL -> route.refuse();
        }
        Task<Boolean> untimed = test.run(() -> lockAndUnlock(disconnected.lock(test.name("untimed"))));
        test.runOnEach(List.of(disconnected), 3, (client, worker) -> {
            DistributedLock lock = client.lock(test.name);
            long start = System.nanoTime();
            assertThatThrownBy(() -> lock.tryLock(wait.toMillis(), TimeUnit.MILLISECONDS))
                    .isInstanceOf(StoreUnavailableException.class);
            assertThat(since(start)).isLessThan(wait.plus(REQUEST_TIMEOUT).plus(schedulingSlack));
        });
        assertPending(untimed);
        route.heal();

        join(untimed);
        Mutex.LOCK.acquire(test.b, test.name).close();
        test.awaitFree(test.name);
    }

    @Check
    default void anInterruptBeforeTheGrantArrivesLeavesNoClaim(Fixture test) throws InterruptedException {
        Route route = route(test);
        Baton slow = connect(test, route, LEASE);
        route.stall(Direction.REPLIES);
        Task<Hold> caller = test.call(() -> Mutex.LOCK.acquire(slow, test.name)).awaitBlocked();

        caller.interrupt();
        route.heal();

        assertThat(failureOf(caller)).isInstanceOf(InterruptedException.class);
        Mutex.LOCK.acquire(test.b, test.name).close();
        test.awaitFree(test.name);
    }

    @Check
    @Check.Slow
    default void anAcquireWhoseConnectionBreaksBeforeTheReplyCountsOnce(Fixture test) throws InterruptedException {
        Route route = route(test);
        DistributedLock lock = connect(test, route, LONG_LEASE).lock(test.name);
        route.swallowReplies();
        Task<Boolean> caller = test.run(() -> lockAndUnlock(lock)).awaitBlocked();

        route.heal();

        join(caller);
        test.awaitFree(test.name);
    }

    @Check
    @Check.Slow
    default void aClaimThatArrivesAfterItsOwnWithdrawalIsNotRenewed(Fixture test) throws InterruptedException {
        Route route = route(test);
        Baton slow = connect(test, route, LEASE);
        route.stallOpenConnections(Direction.REQUESTS);
        Task<Hold> caller = test.call(() -> Mutex.LOCK.acquire(slow, test.name)).awaitBlocked();
        caller.interrupt();
        assertThat(failureOf(caller)).isInstanceOf(InterruptedException.class);
        route.cutClientSide();
        Mutex.LOCK.acquire(slow, test.name).close();

        route.resume();

        eventually(() -> assertThat(route.heldBytes(Direction.REQUESTS)).isZero());
        Thread.sleep(Await.SHORT_WAIT.toMillis());
        test.awaitFree(test.name);
    }

    @Check
    @Check.Slow
    default void aReleaseThatCannotReachTheStoreIsRetried(Fixture test) throws InterruptedException {
        Route route = route(test);
        Baton client = connect(test, route, LONG_LEASE);
        Hold hold = Mutex.LOCK.acquire(client, test.name);

        route.refuse();
        hold.close();
        route.heal();

        test.awaitFree(test.name);
        try (Hold fresh = Mutex.LOCK.acquire(client, test.name)) {
            assertThat(fresh.token()).isGreaterThan(hold.token());
            Mutex.LOCK.assertBusy(test.b, test.name);
        }
    }

    @Check
    @Check.Slow
    default void aWaiterThatWasDisconnectedDuringTheReleaseAcquires(Fixture test) throws InterruptedException {
        Route route = route(test);
        DistributedLock lock = connect(test, route, LONG_LEASE).lock(test.name);
        Hold hold = Mutex.LOCK.acquire(test.a, test.name);
        Task<Boolean> waiter = test.run(() -> lockAndUnlock(lock)).awaitBlocked();

        route.refuse();
        hold.close();
        route.heal();

        join(waiter);
        test.awaitFree(test.name);
    }

    @Check
    @Check.Slow
    default void theFirstWaiterAcquiresSoonEvenWithoutANotification(Fixture test) throws InterruptedException {
        LossyStore lossy = new LossyStore(test.store);
        Baton withoutNotifications = test.connect(test.builder().store(lossy));
        lossy.loseNotifications();
        Hold hold = Mutex.LOCK.acquire(test.a, test.name);
        CompletableFuture<Hold> waiter = Mutex.LOCK.acquireAsync(withoutNotifications, test.name);
        assertPending(waiter);

        hold.close();
        long released = System.nanoTime();

        join(waiter).close();
        assertThat(since(released)).as("far less than the lease").isLessThan(Duration.ofSeconds(10));
    }

    private Route route(Fixture test) {
        return test.closeLater(topology().route());
    }

    private Baton connect(Fixture test, Route route, Duration lease) {
        return test.connect(builderFor(test, route).lease(lease).requestTimeout(REQUEST_TIMEOUT));
    }

    /** Returns a builder that connects through the route's proxies, with the options of the store's URI. */
    private BatonBuilder builderFor(Fixture test, Route route) {
        String uri = test.uri;
        for (Server server : topology().servers()) {
            uri = uri.replace(
                    server.address(), Ports.HOST + ":" + route.to(server).port());
        }
        assertThat(uri).as("the URI of the proxies").isNotEqualTo(test.uri);
        return test.builder().store(uri);
    }

    private static void lockAndUnlock(DistributedLock lock) {
        lock.lock();
        try {
            assertThat(lock.isHeldByCurrentThread()).isTrue();
        } finally {
            lock.unlock();
        }
    }
}
