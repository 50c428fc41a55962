package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.MOMENT;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.Candidacy;
import dev.baton.Owner;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** One candidate leads at a time, and hears of each term's beginning and end. */
interface ElectionSuite {

    @Check
    default void theLeadPassesOnAfterTheLeaderHasSteppedDown(Fixture s) throws InterruptedException {
        List<String> events = new CopyOnWriteArrayList<>();
        assertThat(s.c.election(s.name).leader()).isEmpty();
        Candidacy first = stand(s, s.a, "a", events);
        eventually(() -> assertThat(events).containsExactly("a elected"));
        long firstTerm = first.term().orElseThrow().token();
        Candidacy second = stand(s, s.b, "b", events);
        throughout(MOMENT, () -> assertThat(second.isLeader()).isFalse());
        assertThat(s.c.election(s.name).leader().map(Owner::application)).contains("a");

        first.close();

        eventually(() -> assertThat(events).containsExactly("a elected", "a deposed", "b elected"));
        assertThat(first.isLeader()).isFalse();
        assertThat(second.term().orElseThrow().token()).isGreaterThan(firstTerm);
        second.close();
        s.awaitFree(s.name);
    }

    @Check
    default void aLeaderThatResignsOrLosesTheLeadStandsAgain(Fixture s) {
        List<String> events = new CopyOnWriteArrayList<>();
        Candidacy only = stand(s, s.brief, "it", events);
        eventually(() -> assertThat(events).hasSize(1));

        only.resign();
        eventually(() -> assertThat(events).hasSize(3));
        long secondTerm = only.term().orElseThrow().token();

        s.a.inspector().revoke(s.name, s.awaitHolder(s.name).id());

        eventually(() -> assertThat(events)
                .containsExactly("it elected", "it deposed", "it elected", "it deposed", "it elected"));
        assertThat(only.term().orElseThrow().token()).isGreaterThan(secondTerm);
    }

    private static Candidacy stand(Fixture s, Baton client, String who, List<String> events) {
        return s.closeLater(client.election(s.name)
                .stand(term -> events.add(who + " elected"), () -> events.add(who + " deposed")));
    }
}
