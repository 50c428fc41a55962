package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Hold;
import dev.baton.LockKind;
import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import dev.baton.Owner;
import dev.baton.inspect.ClaimInfo;
import dev.baton.inspect.Finding;
import dev.baton.inspect.Inspector;
import dev.baton.inspect.NameInfo;
import dev.baton.spi.StoreStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** An operator can see who holds a lock, and can revoke it. A revocation never leads to two valid holds. */
interface InspectionSuite {

    @Check
    default void aHolderIsShownWithItsOwnerAgeLeaseAndToken(Fixture test) throws InterruptedException {
        Inspector operator = test.closeLater(test.builder().inspect());
        Hold hold = Mutex.LOCK.acquire(test.a, test.name);

        test.awaitHolder(test.name);
        ClaimInfo holder = operator.show(test.name).lock().holders().get(0);

        assertThat(holder.kind()).isEqualTo(LockKind.EXCLUSIVE);
        assertThat(holder.owner().application()).isEqualTo("a");
        assertThat(holder.owner().host()).isNotBlank();
        assertThat(holder.owner().pid()).isEqualTo(ProcessHandle.current().pid());
        assertThat(holder.owner().thread()).isEqualTo(Thread.currentThread().getName());
        assertThat(holder.age()).isLessThan(LONGEST_WAIT);
        assertThat(holder.leaseLeft()).isPositive();
        eventually(() -> assertThat(test.awaitHolder(test.name).token()).hasValue(hold.token()));
        hold.close();
    }

    @Check
    default void aTimeoutNamesTheHolder(Fixture test) throws InterruptedException {
        Hold hold = Mutex.LOCK.acquire(test.a, test.name);

        assertThatThrownBy(() -> Mutex.LOCK.acquire(test.b, test.name, Await.SHORT_WAIT))
                .isInstanceOfSatisfying(
                        LockTimeoutException.class,
                        timeout -> assertThat(timeout.holder().map(Owner::application))
                                .contains("a"));
        hold.close();
    }

    @Check
    default void threadsQueuedInsideAProcessAreShownAfterARenewal(Fixture test) throws InterruptedException {
        Hold hold = Mutex.LOCK.acquire(test.shortLease, test.name);
        Fixture.Action wait =
                () -> Mutex.LOCK.acquire(test.shortLease, test.name).close();
        List<Task<Boolean>> waiters = List.of(test.run(wait), test.run(wait));

        eventually(() -> assertThat(test.show(test.name).holders())
                .singleElement()
                .satisfies(holder -> {
                    assertThat(holder.queued()).isEqualTo(2);
                    assertThat(holder.queuedThreads()).containsExactly(test.name, test.name);
                }));

        hold.close();
        waiters.forEach(Await::join);
    }

    @Check
    default void anUnusedNameAndAnUnusedNamespaceAreShownAsFree(Fixture test) {
        Inspector operator =
                test.closeLater(test.builder().namespace("never-used").inspect());

        for (NameInfo info :
                List.of(operator.show(test.name), test.a.inspector().show(test.name))) {
            assertThat(info.lock().isFree()).isTrue();
            assertThat(info.latch()).isEmpty();
            assertThat(info.lastRun()).isEmpty();
        }
        assertThat(operator.locks("")).isEmpty();
        assertThat(operator.latches("")).isEmpty();
        assertThat(operator.jobs("")).isEmpty();
    }

    @Check.EachMutex
    @Check.Slow
    default void aRevokedHoldIsInvalidBeforeTheNextCallerAcquires(Mutex mutex, Fixture test)
            throws InterruptedException {
        Hold hold = mutex.acquire(test.shortLease, test.name);
        CompletableFuture<Boolean> lossReported = new CompletableFuture<>();
        hold.onLost(() -> lossReported.complete(true));
        String claim = test.awaitHolder(test.name).id();
        CompletableFuture<Hold> next = mutex.acquireAsync(test.b, test.name);
        CompletableFuture<Boolean> bothValid = next.thenApply(successor -> hold.isValid());

        assertThat(test.c.inspector().revoke(test.name, claim)).isTrue();

        assertThat(join(bothValid)).isFalse();
        assertThat(join(lossReported)).isTrue();
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
        try (Hold successor = join(next)) {
            eventually(() ->
                    assertThat(test.c.inspector().revoke(test.name, claim)).isFalse());
            assertThat(successor.token()).isGreaterThan(hold.token());
            mutex.assertBusy(test.c, test.name);
        }
    }

    @Check
    default void revokingANameInvalidatesThisClientsHoldAtOnce(Fixture test) throws InterruptedException {
        Hold hold = Mutex.LOCK.acquire(test.a, test.name);
        test.awaitHolder(test.name);

        assertThat(test.a.inspector().revoke(test.name)).isTrue();

        assertThat(hold.isValid()).isFalse();
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
        assertThat(test.a.inspector().revoke(test.name("free"))).isFalse();
    }

    @Check
    default void theStatusAndTheDiagnosisReportTheLocationOfTheStore(Fixture test) {
        StoreStatus status = test.a.inspector().status();

        assertThat(status.location()).isNotBlank();
        assertThat(status.pausedFor()).isZero();
        assertThat(test.a.inspector().diagnose()).extracting(Finding::check).contains("location");
    }

    @Check
    default void aHealthyStoreIsDiagnosedWithoutErrors(Fixture test) {
        assertThat(test.a.inspector().diagnose())
                .isNotEmpty()
                .noneMatch(finding -> finding.severity() == Finding.Severity.ERROR)
                .allMatch(finding -> finding.severity() == Finding.Severity.OK
                        || !finding.advice().isBlank());
    }
}
