package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.MOMENT;
import static dev.baton.testkit.contract.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Hold;
import dev.baton.LockLostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Several names are taken all or none. */
interface MultiLockSuite {

    @Check
    default void aMultiLockHoldsEveryNameWithItsOwnToken(Fixture s) throws InterruptedException {
        Hold hold = s.a.multiLock(s.name(1), s.name(0), s.name(1)).acquire(LONGEST_WAIT);
        assertThat(hold.tokens()).containsOnlyKeys(s.names(2));
        s.names(2).forEach(name -> Mutex.LOCK.assertBusy(s.b, name));

        hold.close();

        for (String name : s.names(2)) {
            assertThat(Mutex.LOCK.assertFree(s.b, name)).isGreaterThan(hold.token(name));
        }
    }

    @Check
    default void aMultiLockThatCannotHaveAllKeepsNone(Fixture s) throws InterruptedException {
        Hold middle = Mutex.LOCK.acquire(s.a, s.name(1));

        assertThat(s.b.multiLock(s.name(0), s.name(1), s.name(2)).tryAcquire(MOMENT))
                .isEmpty();

        s.awaitFree(s.name(0));
        s.awaitFree(s.name(2));
        middle.close();
        s.awaitFree(s.name(1));
    }

    @Check
    default void oppositeOrdersDoNotDeadlock(Fixture s) {
        AtomicInteger counter = new AtomicInteger();

        s.onEach(List.of(s.a, s.b), 2, (client, worker) -> {
            List<String> names = new ArrayList<>(s.names(3));
            Collections.rotate(names, worker);
            for (int i = 0; i < 4; i++) {
                client.multiLock(names.toArray(String[]::new)).call(LONGEST_WAIT, hold -> {
                    int read = counter.get();
                    Thread.sleep(2);
                    return counter.getAndSet(read + 1);
                });
            }
        });

        assertThat(counter).hasValue(16);
    }

    @Check
    default void losingOneNameLosesTheMultiLock(Fixture s) throws InterruptedException {
        Hold hold = s.brief.multiLock(s.name(0), s.name(1)).acquire(LONGEST_WAIT);

        s.a.inspector().revoke(s.name(1), s.awaitHolder(s.name(1)).id());

        eventually(() -> assertThat(hold.isValid()).isFalse());
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
        s.names(2).forEach(s::awaitFree);
    }

    @Check
    default void aMultiLockNeedsAName(Fixture s) {
        assertThatIllegalArgumentException().isThrownBy(s.a::multiLock);
    }
}
