package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.SHORT_WAIT;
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

/** A multi-lock acquires all of its names or none of them. */
interface MultiLockSuite {

    @Check
    default void aMultiLockHoldsEveryNameWithItsOwnToken(Fixture test) throws InterruptedException {
        Hold hold = test.a.multiLock(test.name(1), test.name(0), test.name(1)).acquire(LONGEST_WAIT);
        assertThat(hold.tokens()).containsOnlyKeys(test.names(2));
        test.names(2).forEach(name -> Mutex.LOCK.assertBusy(test.b, name));

        hold.close();

        for (String name : test.names(2)) {
            assertThat(Mutex.LOCK.assertFree(test.b, name)).isGreaterThan(hold.token(name));
        }
    }

    @Check
    default void aMultiLockThatTimesOutReleasesAllItsNames(Fixture test) throws InterruptedException {
        Hold middle = Mutex.LOCK.acquire(test.a, test.name(1));

        assertThat(test.b.multiLock(test.name(0), test.name(1), test.name(2)).tryAcquire(SHORT_WAIT))
                .isEmpty();

        test.awaitFree(test.name(0));
        test.awaitFree(test.name(2));
        middle.close();
        test.awaitFree(test.name(1));
    }

    @Check
    default void oppositeOrdersDoNotDeadlock(Fixture test) {
        AtomicInteger counter = new AtomicInteger();

        test.runOnEach(List.of(test.a, test.b), 2, (client, worker) -> {
            List<String> names = new ArrayList<>(test.names(3));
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
    default void losingOneNameLosesTheMultiLock(Fixture test) throws InterruptedException {
        Hold hold = test.shortLease.multiLock(test.name(0), test.name(1)).acquire(LONGEST_WAIT);

        test.a.inspector().revoke(test.name(1), test.awaitHolder(test.name(1)).id());

        eventually(() -> assertThat(hold.isValid()).isFalse());
        assertThatThrownBy(hold::close).isInstanceOf(LockLostException.class);
        test.names(2).forEach(test::awaitFree);
    }

    @Check
    default void aMultiLockNeedsAName(Fixture test) {
        assertThatIllegalArgumentException().isThrownBy(test.a::multiLock);
    }
}
