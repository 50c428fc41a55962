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

/** An operator sees who holds a lock, and can take it away without there ever being two holders. */
interface InspectionSuite {

    @Check
    default void aHolderIsShownWithWhatAnOperatorNeeds(Fixture s) throws InterruptedException {
        Inspector operator = s.closeLater(s.builder().inspect());
        Hold hold = Mutex.LOCK.acquire(s.a, s.name);

        s.awaitHolder(s.name);
        ClaimInfo holder = operator.show(s.name).lock().holders().get(0);

        assertThat(holder.kind()).isEqualTo(LockKind.EXCLUSIVE);
        assertThat(holder.owner().application()).isEqualTo("a");
        assertThat(holder.owner().host()).isNotBlank();
        assertThat(holder.owner().pid()).isEqualTo(ProcessHandle.current().pid());
        assertThat(holder.owner().thread()).isEqualTo(Thread.currentThread().getName());
        assertThat(holder.age()).isLessThan(LONGEST_WAIT);
        assertThat(holder.leaseLeft()).isPositive();
        eventually(() -> assertThat(s.awaitHolder(s.name).token()).hasValue(hold.token()));
        hold.close();
    }

    @Check
    default void aTimeoutNamesTheHolder(Fixture s) throws InterruptedException {
        Hold hold = Mutex.LOCK.acquire(s.a, s.name);

        assertThatThrownBy(() -> Mutex.LOCK.acquire(s.b, s.name, Await.MOMENT))
                .isInstanceOfSatisfying(
                        LockTimeoutException.class,
                        timeout -> assertThat(timeout.holder().map(Owner::application))
                                .contains("a"));
        hold.close();
    }

    @Check
    default void threadsQueuedInsideAProcessAreShownAfterARenewal(Fixture s) throws InterruptedException {
        Hold hold = Mutex.LOCK.acquire(s.brief, s.name);
        Fixture.Action wait = () -> Mutex.LOCK.acquire(s.brief, s.name).close();
        List<Task<Boolean>> waiters = List.of(s.run(wait), s.run(wait));

        eventually(() -> assertThat(s.show(s.name).holders()).singleElement().satisfies(holder -> {
            assertThat(holder.queued()).isEqualTo(2);
            assertThat(holder.queuedThreads()).containsExactly(s.name, s.name);
        }));

        hold.close();
        waiters.forEach(Await::join);
    }

    @Check
    default void whatWasNeverUsedIsShownAsFree(Fixture s) {
        Inspector operator = s.closeLater(s.builder().namespace("never-used").inspect());

        for (NameInfo info : List.of(operator.show(s.name), s.a.inspector().show(s.name))) {
            assertThat(info.lock().isFree()).isTrue();
            assertThat(info.latch()).isEmpty();
            assertThat(info.lastRun()).isEmpty();
        }
        assertThat(operator.locks("")).isEmpty();
        assertThat(operator.latches("")).isEmpty();
        assertThat(operator.jobs("")).isEmpty();
    }

    @Check.EachMutex
    @Check.Lengthy
    default void aRevokedHolderIsToldBeforeTheNextEnters(Mutex mutex, Fixture s) throws InterruptedException {
        Hold hold = mutex.acquire(s.brief, s.name);
        CompletableFuture<Boolean> told = new CompletableFuture<>();
        hold.onLost(() -> told.complete(true));
        String claim = s.awaitHolder(s.name).id();
        CompletableFuture<Hold> next = mutex.acquireAsync(s.b, s.name);
        CompletableFuture<Boolean> bothValid = next.thenApply(successor -> hold.isValid());

        assertThat(s.c.inspector().revoke(s.name, claim)).isTrue();

        assertThat(join(bothValid)).isFalse();
        assertThat(join(told)).isTrue();
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
        try (Hold successor = join(next)) {
            eventually(() -> assertThat(s.c.inspector().revoke(s.name, claim)).isFalse());
            assertThat(successor.token()).isGreaterThan(hold.token());
            mutex.assertBusy(s.c, s.name);
        }
    }

    @Check
    default void revokingANameLosesThisClientsHoldAtOnce(Fixture s) throws InterruptedException {
        Hold hold = Mutex.LOCK.acquire(s.a, s.name);
        s.awaitHolder(s.name);

        assertThat(s.a.inspector().revoke(s.name)).isTrue();

        assertThat(hold.isValid()).isFalse();
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
        assertThat(s.a.inspector().revoke(s.name("free"))).isFalse();
    }

    @Check
    default void theStatusAndTheDiagnosisSayWhereTheLocksAre(Fixture s) {
        StoreStatus status = s.a.inspector().status();

        assertThat(status.location()).isNotBlank();
        assertThat(status.pausedFor()).isZero();
        assertThat(s.a.inspector().diagnose()).extracting(Finding::check).contains("location");
    }

    @Check
    default void aHealthyStoreIsDiagnosedWithoutErrors(Fixture s) {
        assertThat(s.a.inspector().diagnose())
                .isNotEmpty()
                .noneMatch(finding -> finding.severity() == Finding.Severity.ERROR)
                .allMatch(finding -> finding.severity() == Finding.Severity.OK
                        || !finding.advice().isBlank());
    }
}
