package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.SHORT_WAIT;
import static dev.baton.testkit.contract.Await.assertThroughout;
import static dev.baton.testkit.contract.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Candidacy;
import dev.baton.Owner;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** One candidate leads at a time. Its callbacks run when each term begins and ends. */
interface ElectionSuite {

    @Check
    default void theNextCandidateIsElectedAfterTheLeaderHasLeft(Fixture test) throws InterruptedException {
        List<String> events = new CopyOnWriteArrayList<>();
        assertThat(test.c.election(test.name).leader()).isEmpty();
        Candidacy first = stand(test, test.a, "a", events);
        eventually(() -> assertThat(events).containsExactly("a elected"));
        long firstTerm = first.term().orElseThrow().token();
        Candidacy second = stand(test, test.b, "b", events);
        assertThroughout(SHORT_WAIT, () -> assertThat(second.isLeader()).isFalse());
        assertThat(test.c.election(test.name).leader().map(Owner::application)).contains("a");

        first.close();

        eventually(() -> assertThat(events).containsExactly("a elected", "a deposed", "b elected"));
        assertThat(first.isLeader()).isFalse();
        assertThat(second.term().orElseThrow().token()).isGreaterThan(firstTerm);
        second.close();
        test.awaitFree(test.name);
    }

    @Check
    default void aLeaderThatResignsOrIsRevokedBecomesACandidateAgain(Fixture test) {
        List<String> events = new CopyOnWriteArrayList<>();
        Candidacy only = stand(test, test.shortLease, "it", events);
        eventually(() -> assertThat(events).hasSize(1));

        only.resign();
        eventually(() -> assertThat(events).hasSize(3));
        long secondTerm = only.term().orElseThrow().token();

        test.a.inspector().revoke(test.name, test.awaitHolder(test.name).id());

        eventually(() -> assertThat(events)
                .containsExactly("it elected", "it deposed", "it elected", "it deposed", "it elected"));
        assertThat(only.term().orElseThrow().token()).isGreaterThan(secondTerm);
    }

    private static Candidacy stand(Fixture test, Baton client, String who, List<String> events) {
        return test.closeLater(client.election(test.name)
                .stand(term -> events.add(who + " elected"), () -> events.add(who + " deposed")));
    }
}
