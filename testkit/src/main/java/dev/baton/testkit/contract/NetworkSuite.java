package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONG_LEASE;
import static dev.baton.testkit.contract.Await.assertPending;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.failureOf;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.since;
import static dev.baton.testkit.contract.Await.throughout;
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

/** The promises hold while one client's link to the store fails. */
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
    @Check.Lengthy
    default void aHolderThatIsCutOffIsToldBeforeAnotherEnters(Fixture s) throws InterruptedException {
        Route link = route(s);
        Baton cutOff = connect(s, link, LEASE);
        Hold hold = Mutex.LOCK.acquire(cutOff, s.name);
        CompletableFuture<Boolean> told = new CompletableFuture<>();
        hold.onLost(() -> told.complete(true));
        CompletableFuture<Hold> next = Mutex.LOCK.acquireAsync(s.b, s.name);
        CompletableFuture<Boolean> bothValid = next.thenApply(successor -> hold.isValid());

        link.stall();

        assertThat(join(bothValid)).isFalse();
        assertThat(join(told)).isTrue();
        link.heal();
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
        eventually(() -> Mutex.LOCK.assertBusy(cutOff, s.name));
        assertThat(hold.isValid()).isFalse();
        assertThat(join(next).token()).isGreaterThan(hold.token());
        join(next).close();
    }

    @Check
    @Check.Lengthy
    default void aHolderOutlastsAnOutageOverOneRenewal(Fixture s) throws InterruptedException {
        Route link = route(s);
        Hold hold = Mutex.LOCK.acquire(connect(s, link, LEASE), s.name);
        Runnable stillValid = () -> assertThat(hold.isValid()).isTrue();

        link.stall();
        throughout(hold.validFor().multipliedBy(2).dividedBy(5), stillValid);
        link.heal();

        throughout(LEASE, stillValid);
        Mutex.LOCK.assertBusy(s.b, s.name);
        hold.close();
    }

    @Check
    @Check.Lengthy
    default void aWaiterDoesNotBelieveAGrantThatExpiredOnItsWay(Fixture s) throws InterruptedException {
        Route link = route(s);
        // The connection must outlast the outage, or the notification would be lost instead of late.
        BatonBuilder patient = through(s, link).lease(LEASE).requestTimeout(Await.LONGEST_WAIT);
        DistributedLock cutOff = s.connect(patient).lock(s.name);
        Hold first = Mutex.LOCK.acquire(s.a, s.name);
        Task<Boolean> waiter = s.run(() -> lockAndUnlock(cutOff)).blocked();

        link.stall();
        first.close();
        Hold overtaking = Mutex.LOCK.acquire(s.c, s.name);
        link.heal();

        throughout(LEASE.dividedBy(2), () -> assertThat(waiter).isNotDone());
        overtaking.close();
        join(waiter);
    }

    @Check.Lengthy
    @ParameterizedTest(name = "{0}")
    @EnumSource
    @Execution(ExecutionMode.CONCURRENT)
    default void timedCallsFailOnTimeAndLeaveNothingWhileUntimedOnesWait(Fault fault, Fixture s) throws Exception {
        Route link = route(s);
        Baton cutOff = connect(s, link, LEASE);
        Duration wait = Duration.ofMillis(200);
        Duration schedulingSlack = Duration.ofSeconds(2);

        switch (fault) {
            case SILENCE -> link.stall();
            case LATE_REQUESTS -> link.stall(Direction.REQUESTS);
            case REFUSAL -> link.refuse();
        }
        Task<Boolean> untimed = s.run(() -> lockAndUnlock(cutOff.lock(s.name("untimed"))));
        s.onEach(List.of(cutOff), 3, (client, worker) -> {
            DistributedLock lock = client.lock(s.name);
            long start = System.nanoTime();
            assertThatThrownBy(() -> lock.tryLock(wait.toMillis(), TimeUnit.MILLISECONDS))
                    .isInstanceOf(StoreUnavailableException.class);
            assertThat(since(start)).isLessThan(wait.plus(REQUEST_TIMEOUT).plus(schedulingSlack));
        });
        assertPending(untimed);
        link.heal();

        join(untimed);
        Mutex.LOCK.acquire(s.b, s.name).close();
        s.awaitFree(s.name);
    }

    @Check
    default void anInterruptWhileTheGrantIsOnItsWayLeavesNothing(Fixture s) throws InterruptedException {
        Route link = route(s);
        Baton slow = connect(s, link, LEASE);
        link.stall(Direction.REPLIES);
        Task<Hold> caller = s.call(() -> Mutex.LOCK.acquire(slow, s.name)).blocked();

        caller.interrupt();
        link.heal();

        assertThat(failureOf(caller)).isInstanceOf(InterruptedException.class);
        Mutex.LOCK.acquire(s.b, s.name).close();
        s.awaitFree(s.name);
    }

    @Check
    @Check.Lengthy
    default void anAcquireWhoseConnectionBreaksBeforeTheReplyCountsOnce(Fixture s) throws InterruptedException {
        Route link = route(s);
        DistributedLock lock = connect(s, link, LONG_LEASE).lock(s.name);
        link.swallowReplies();
        Task<Boolean> caller = s.run(() -> lockAndUnlock(lock)).blocked();

        link.heal();

        join(caller);
        s.awaitFree(s.name);
    }

    @Check
    @Check.Lengthy
    default void aClaimThatArrivesAfterItsOwnWithdrawalIsNotRenewed(Fixture s) throws InterruptedException {
        Route link = route(s);
        Baton slow = connect(s, link, LEASE);
        link.stallOpenConnections(Direction.REQUESTS);
        Task<Hold> caller = s.call(() -> Mutex.LOCK.acquire(slow, s.name)).blocked();
        caller.interrupt();
        assertThat(failureOf(caller)).isInstanceOf(InterruptedException.class);
        link.cutClientSide();
        Mutex.LOCK.acquire(slow, s.name).close();

        link.resume();

        eventually(() -> assertThat(link.heldBytes(Direction.REQUESTS)).isZero());
        Thread.sleep(Await.MOMENT.toMillis());
        s.awaitFree(s.name);
    }

    @Check
    @Check.Lengthy
    default void aReleaseThatCannotReachTheStoreIsRetried(Fixture s) throws InterruptedException {
        Route link = route(s);
        Baton client = connect(s, link, LONG_LEASE);
        Hold hold = Mutex.LOCK.acquire(client, s.name);

        link.refuse();
        hold.close();
        link.heal();

        s.awaitFree(s.name);
        try (Hold fresh = Mutex.LOCK.acquire(client, s.name)) {
            assertThat(fresh.token()).isGreaterThan(hold.token());
            Mutex.LOCK.assertBusy(s.b, s.name);
        }
    }

    @Check
    @Check.Lengthy
    default void aWaiterThatWasDisconnectedDuringTheReleaseGetsIn(Fixture s) throws InterruptedException {
        Route link = route(s);
        DistributedLock lock = connect(s, link, LONG_LEASE).lock(s.name);
        Hold hold = Mutex.LOCK.acquire(s.a, s.name);
        Task<Boolean> waiter = s.run(() -> lockAndUnlock(lock)).blocked();

        link.refuse();
        hold.close();
        link.heal();

        join(waiter);
        s.awaitFree(s.name);
    }

    @Check
    @Check.Lengthy
    default void theNextInLineGetsInPromptlyWithoutANotification(Fixture s) throws InterruptedException {
        LossyStore lossy = new LossyStore(s.store);
        Baton deaf = s.connect(s.builder().store(lossy));
        lossy.loseNotifications();
        Hold hold = Mutex.LOCK.acquire(s.a, s.name);
        CompletableFuture<Hold> waiter = Mutex.LOCK.acquireAsync(deaf, s.name);
        assertPending(waiter);

        hold.close();
        long released = System.nanoTime();

        join(waiter).close();
        assertThat(since(released)).as("far less than the lease").isLessThan(Duration.ofSeconds(10));
    }

    private Route route(Fixture s) {
        return s.closeLater(topology().route());
    }

    private Baton connect(Fixture s, Route link, Duration lease) {
        return s.connect(through(s, link).lease(lease).requestTimeout(REQUEST_TIMEOUT));
    }

    /** Keeps the options of the store's URI, but leads to the route's proxies. */
    private BatonBuilder through(Fixture s, Route link) {
        String uri = s.uri;
        for (Server server : topology().servers()) {
            uri = uri.replace(
                    server.address(), Ports.HOST + ":" + link.to(server).port());
        }
        assertThat(uri).as("the URI by way of the proxies").isNotEqualTo(s.uri);
        return s.builder().store(uri);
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
