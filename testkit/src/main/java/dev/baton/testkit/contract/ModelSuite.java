package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;

import java.util.List;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random histories of claim, renewal, downgrade, revocation, release and expiry, against a reference model. */
interface ModelSuite {

    @Check.Lengthy
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4})
    @Execution(ExecutionMode.CONCURRENT)
    default void randomHistoriesAgreeWithTheModel(long seed, Fixture s) {
        RandomHistory history = new RandomHistory(s.name, seed, s.y);
        for (int life = 0; life < 2; life++) {
            for (int i = 0; i < 15; i++) {
                history.step(List.of(s.x, s.y));
            }
            BareClient mortal = s.openBare(LEASE);
            history.claim(mortal);
            for (int i = 0; i < 15; i++) {
                history.keepAlive(mortal);
                history.step(List.of(s.x, s.y, mortal, mortal));
            }
            mortal.close();
            history.expire(mortal);
        }
        for (int i = 0; i < 15; i++) {
            history.step(List.of(s.x, s.y));
        }
        history.finish();
    }
}
