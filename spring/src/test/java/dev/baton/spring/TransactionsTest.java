package dev.baton.spring;

import static dev.baton.spring.Locks.LONG;
import static dev.baton.spring.Locks.isFree;
import static dev.baton.spring.Locks.lose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Batcher;
import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.LockLostException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionsTest {
    @AutoClose
    static final ConfigurableApplicationContext APP = app().start();

    private final Baton baton = APP.getBean(Baton.class);
    private final Service service = APP.getBean(Service.class);
    private final JdbcTemplate sql = APP.getBean(JdbcTemplate.class);
    private final String name = UUID.randomUUID().toString();

    private static App app(Class<?>... more) {
        return App.inMemory(more)
                .with(context -> context.register(Service.class))
                .withJdbc();
    }

    public record Committed(Callable<?> body) {}

    static class Service {
        @Transactional
        <T> T transaction(Callable<T> body) throws Exception {
            return body.call();
        }

        /** Baton cannot tell whether a transaction on H2 has taken its snapshot yet. */
        @Transactional(isolation = Isolation.REPEATABLE_READ)
        <T> T snapshot(Callable<T> body) throws Exception {
            return body.call();
        }

        @Transactional(isolation = Isolation.REPEATABLE_READ, readOnly = true)
        <T> T readOnly(Callable<T> body) throws Exception {
            return body.call();
        }

        @WithLock(value = "#name", guardsRows = false)
        <T> T guardingNoRows(String name, Callable<T> body) throws Exception {
            return body.call();
        }

        @WithLock("#name")
        <T> T locked(String name, Callable<T> body) throws Exception {
            return body.call();
        }

        @WithLock("#name")
        @Transactional
        <T> T lockedTransaction(String name, Callable<T> body) throws Exception {
            return body.call();
        }

        @WithLock(value = "#name", kind = WithLock.Kind.READ)
        <T> T reading(String name, Callable<T> body) throws Exception {
            return body.call();
        }

        @WithLock(value = "#names", fenced = true)
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        <T> T fencedApart(List<String> names, Callable<T> body) throws Exception {
            return body.call();
        }

        @WithLock(value = "#name", joinTransaction = true)
        <T> T joining(String name, Callable<T> body) throws Exception {
            return body.call();
        }

        @TransactionalEventListener
        void afterCommit(Committed event) throws Exception {
            event.body().call();
        }

        @WithLock("#name")
        CompletableFuture<String> joiningStage(String name, CompletableFuture<String> work) {
            return work;
        }
    }

    @BeforeEach
    void emptyTable() {
        sql.execute("DROP TABLE IF EXISTS written; CREATE TABLE written (n INT)");
    }

    @Test
    void theLockOutlastsItsMethodsTransaction() throws Exception {
        assertThat(heldAtCompletion(APP)).containsExactly(true);
        assertThat(isFree(baton, name)).isTrue();
    }

    @Test
    void thatHoldsWhereverTheTransactionsAdviceWasOrdered() throws Exception {
        try (var app = app(EarlyTransactions.class).start()) {
            assertThat(heldAtCompletion(app)).containsExactly(true);
        }
    }

    @Configuration
    @EnableTransactionManagement(order = 0)
    static class EarlyTransactions {}

    private List<Boolean> heldAtCompletion(ConfigurableApplicationContext app) throws Exception {
        List<Boolean> held = new ArrayList<>();
        app.getBean(Service.class).lockedTransaction(name, () -> {
            Hold hold = CurrentHold.get();
            return afterCompletion(status -> held.add(hold.isValid()));
        });
        return held;
    }

    @Test
    void aFirstLockInsideASnapshotIsRefusedInEveryForm() {
        List<Callable<?>> ways = List.of(
                () -> service.locked(name, this::write),
                () -> service.lockedTransaction(name, this::write),
                () -> baton.lock(name).tryLock(),
                () -> baton.multiLock(name, "other").acquire(LONG),
                () -> baton.readWriteLock(name).readLock().acquire(LONG),
                () -> baton.semaphore(name, 2).acquire(1, LONG),
                () -> baton.job(name).runOncePer(LONG, () -> {}));

        assertThat(ways)
                .allSatisfy(way -> assertThatThrownBy(() -> service.snapshot(way))
                        .isInstanceOf(LockInTransactionException.class)
                        .hasMessageContainingAll("Service.snapshot", "stale snapshot", "outermost", "joinTransaction"));
        assertThatThrownBy(() -> service.transaction(
                        () -> baton.lock(name).acquireAsync(LONG).join()))
                .hasCauseInstanceOf(LockInTransactionException.class);
        assertThat(isFree(baton, name)).isTrue();
    }

    @Test
    void reEntryInsideATransactionIsFine() throws Exception {
        service.lockedTransaction(name, () -> {
            baton.lock(name).call(LONG, hold -> write());
            return service.lockedTransaction(name, this::write);
        });

        assertThat(written()).isEqualTo(2);
        assertThat(isFree(baton, name)).isTrue();
    }

    @Test
    void aWriterMayReadInsideItsTransaction() throws Exception {
        service.lockedTransaction(name, () -> service.reading(name, this::write));
        baton.lock(name).call(LONG, hold -> service.transaction(() -> service.reading(name, this::write)));
        assertThat(written()).isEqualTo(2);
        assertThat(isFree(baton, name)).isTrue();
    }

    @Test
    void reEnteringALostHoldReportsTheLossAndNotTheTransaction() {
        assertRollsBack(() -> service.lockedTransaction(name, () -> {
            writeAndLose();
            return service.locked(name, this::write);
        }));
    }

    @Test
    void aNewTransactionDoesNotWaitForAFenceThatItsCallerHasPassedAmongOthers() throws Exception {
        service.fencedApart(List.of(name, "other"), () -> service.fencedApart(List.of(name), this::write));
        assertThat(written()).isOne();
    }

    @Test
    void aLockJoinsAndIsReleasedAfterCommitAndAfterRollback() throws Exception {
        List<Callable<?>> ways = List.of(
                () -> service.joining(name, this::write),
                () -> service.locked(name, this::write),
                () -> baton.lock(name).call(LONG, hold -> write()),
                () -> baton.multiLock(name, "other").call(LONG, hold -> write()),
                () -> service.joiningStage(name, CompletableFuture.completedFuture(""))
                        .join(),
                () -> Transactions.joining(() -> baton.lock(name).call(LONG, hold -> write())),
                () -> Transactions.joining(() -> {
                    baton.semaphore(name, 2).acquire(1, LONG).close();
                    return null;
                }));
        for (Callable<?> way : ways) {
            Callable<Boolean> freeInside = () -> {
                way.call();
                return isFree(baton, name);
            };
            assertThat(service.transaction(freeInside)).isFalse();
            assertThat(isFree(baton, name)).isTrue();

            assertThatThrownBy(() -> service.transaction(() -> {
                        throw new ArithmeticException("free: " + freeInside.call());
                    }))
                    .hasMessage("free: false");
            assertThat(isFree(baton, name)).isTrue();
        }
    }

    @Test
    void aJoinedStageAlsoOutlastsTheTransaction() throws Exception {
        CompletableFuture<String> work = new CompletableFuture<>();
        service.transaction(() -> service.joiningStage(name, work));

        assertThat(isFree(baton, name)).isFalse();
        work.complete("");
        Locks.until(() -> isFree(baton, name));
    }

    @Test
    void aListenerAfterTheCommitWritesInATransactionThatCommitsUnderTheLock() throws Exception {
        List<Boolean> heldAtCommit = new ArrayList<>();
        Callable<?> work = () -> {
            Locks.afterCommit(() -> heldAtCommit.add(!isFree(baton, name)));
            return write();
        };
        List<Callable<?>> listeners = List.of(
                () -> service.lockedTransaction(name, work),
                () -> service.locked(name, () -> service.transaction(work)),
                () -> baton.lock(name).call(LONG, hold -> service.transaction(work)),
                () -> {
                    // This resets Spring's flag for an active transaction, although the connection stays bound.
                    service.transaction(this::written);
                    return service.lockedTransaction(name, work);
                });
        for (Callable<?> listener : listeners) {
            service.transaction(() -> {
                APP.publishEvent(new Committed(listener));
                return null;
            });
        }
        assertThat(heldAtCommit).containsExactly(true, true, true, true);
        assertThat(written()).isEqualTo(4);
        assertThat(isFree(baton, name)).isTrue();
        assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
    }

    @Test
    void aLockThatGuardsNoRowsIsAllowedAnywhereAndEndsWithItsCall() throws Exception {
        assertThatThrownBy(() -> service.readOnly(() -> service.locked(name, () -> 1)))
                .hasMessageContaining("guardsRows = false");
        service.readOnly(() -> {
            service.guardingNoRows(name, () -> 1);
            Transactions.guardingNoRows(() -> baton.lock(name).call(LONG, hold -> 1));
            return assertThat(isFree(baton, name)).isTrue();
        });
    }

    @Test
    void reEnteringALockThatGuardsNoRowsIsCheckedLikeAFirstLock() {
        assertThatThrownBy(() ->
                        service.snapshot(() -> service.guardingNoRows(name, () -> service.locked(name, this::write))))
                .isInstanceOf(LockInTransactionException.class);
    }

    @Test
    void aLockIsRefusedInsideTheTransactionsOfTwoManagers() {
        DataSource other = new DriverManagerDataSource("jdbc:h2:mem:");
        try (var app = app().with(context -> context.registerBean(
                        "first",
                        DataSourceTransactionManager.class,
                        () -> new DataSourceTransactionManager(context.getBean(DataSource.class)),
                        bean -> bean.setPrimary(true)))
                .with(context -> context.registerBean(
                        "second", DataSourceTransactionManager.class, () -> new DataSourceTransactionManager(other)))
                .start()) {
            Service own = app.getBean(Service.class);
            TransactionTemplate second =
                    new TransactionTemplate(app.getBean("second", PlatformTransactionManager.class));
            assertThatThrownBy(() -> own.transaction(() -> second.execute(
                            status -> app.getBean(Baton.class).lock(name).tryLock())))
                    .isInstanceOf(LockInTransactionException.class)
                    .hasMessageContaining("another manager");
        }
    }

    @Test
    void aBatchIsRefusedInsideATransactionAndRollsBackWhenItsHoldIsLost() {
        Batcher<String, Integer> batcher = baton.batcher((lock, hold, items) -> service.transaction(() -> {
            lose(baton, hold);
            return List.of(write());
        }));
        assertThatThrownBy(() -> service.transaction(() -> batcher.call(name, "item", LONG)))
                .isInstanceOf(LockInTransactionException.class)
                .hasMessageContaining("commits by itself");
        assertRollsBack(() -> batcher.call(name, "item", LONG));
    }

    @Test
    void aLostHoldOfTheInjectedBatonRollsBackEachTransactionInsideIt() {
        assertRollsBack(() -> baton.lock(name).call(LONG, hold -> {
            lose(baton, hold);
            assertThatThrownBy(() -> service.transaction(this::write)).isInstanceOf(LockLostException.class);
            return service.transaction(this::write);
        }));
    }

    @Test
    void aForgottenUnlockFailsOneTransactionAndNoMore() throws Exception {
        Locks.inThread(() -> {
                    baton.lock(name).lock();
                    Locks.revoke(baton, name);
                    assertThatThrownBy(() -> service.transaction(this::write)).isInstanceOf(LockLostException.class);
                    return service.transaction(this::write);
                })
                .get();
        assertThat(written()).isOne();
    }

    @Test
    void joiningIsNotPassedOnToOtherLocksInsideTheMethod() {
        assertThatThrownBy(() -> service.snapshot(() -> service.joining(name, () -> service.locked("other", () -> 1))))
                .isInstanceOf(LockInTransactionException.class);
    }

    @Test
    void thePropertyMakesEveryLockJoin() throws Exception {
        try (var app = app().set("baton.join-transactions=true").start()) {
            Service own = app.getBean(Service.class);

            assertThat(own.snapshot(() -> own.locked(name, () -> true) && !isFree(app.getBean(Baton.class), name)))
                    .isTrue();
        }
    }

    @Test
    void theAnnotationKeepsTheRuleWithABatonOfTheApplicationsOwn() {
        try (var app = app().with(context -> context.registerBean(Baton.class, () -> Baton.connect("mem:")))
                .start()) {
            Service own = app.getBean(Service.class);

            assertThatThrownBy(() -> own.snapshot(() -> own.locked(name, () -> 1)))
                    .isInstanceOf(LockInTransactionException.class);
        }
    }

    @Test
    void aLostHoldRollsBackTheMethodsTransaction() {
        assertRollsBack(() -> service.lockedTransaction(name, this::writeAndLose));
    }

    @Test
    void aLostHoldRollsBackATransactionThatBeganFurtherInside() {
        assertRollsBack(() -> service.locked(name, () -> service.transaction(this::writeAndLose)));
    }

    @Test
    void aLossDuringTheLastCallbackStillRollsBack() {
        assertRollsBack(() -> service.lockedTransaction(name, () -> {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCompletion() {
                    lose(baton, CurrentHold.get());
                }
            });
            return write();
        }));
    }

    @Test
    void aJoinedHoldThatIsLostAfterItsMethodRollsBack() {
        assertRollsBack(() -> service.transaction(() -> {
            lose(baton, service.joining(name, CurrentHold::get));
            return write();
        }));
    }

    @Test
    void aJoinedHoldOfTheInjectedBatonRollsBackToo() {
        assertRollsBack(() -> service.transaction(() -> {
            Hold hold = Transactions.joining(() -> baton.lock(name).acquire(LONG));
            lose(baton, hold);
            assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
            return write();
        }));
    }

    private void assertRollsBack(Callable<?> work) {
        assertThatThrownBy(work::call).isInstanceOf(LockLostException.class);
        assertThat(written()).isZero();
        Locks.until(() -> isFree(baton, name));
    }

    private int writeAndLose() {
        lose(baton, CurrentHold.get());
        return write();
    }

    private int write() {
        return sql.update("INSERT INTO written VALUES (1)");
    }

    private int written() {
        return sql.queryForObject("SELECT COUNT(*) FROM written", Integer.class);
    }

    private static boolean afterCompletion(IntConsumer callback) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
                callback.accept(status);
            }
        });
        return true;
    }
}
