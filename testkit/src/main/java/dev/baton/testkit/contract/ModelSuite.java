package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;

import java.util.List;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the store with a model, over random claims, renewals, downgrades, revocations, releases and expiries. */
interface ModelSuite {

    @Check.Slow
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4})
    @Execution(ExecutionMode.CONCURRENT)
    default void randomHistoriesAgreeWithTheModel(long seed, Fixture test) {
        RandomHistory history = new RandomHistory(test.name, seed, test.storeB);
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 15; i++) {
                history.step(List.of(test.storeA, test.storeB));
            }
            BareClient expiring = test.openBare(LEASE);
            history.claim(expiring);
            for (int i = 0; i < 15; i++) {
                history.keepAlive(expiring);
                history.step(List.of(test.storeA, test.storeB, expiring, expiring));
            }
            expiring.close();
            history.expire(expiring);
        }
        for (int i = 0; i < 15; i++) {
            history.step(List.of(test.storeA, test.storeB));
        }
        history.finish();
    }
}
