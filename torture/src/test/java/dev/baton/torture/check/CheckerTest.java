package dev.baton.torture.check;

import static dev.baton.torture.history.Share.EXCLUSIVE;
import static dev.baton.torture.history.Share.READ;
import static dev.baton.torture.history.Share.permits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.torture.history.Event;
import dev.baton.torture.history.Event.Connected;
import dev.baton.torture.history.Event.CountingDown;
import dev.baton.torture.history.Event.Ended;
import dev.baton.torture.history.Event.Finished;
import dev.baton.torture.history.Event.Granted;
import dev.baton.torture.history.Event.Healed;
import dev.baton.torture.history.Event.Misbehaved;
import dev.baton.torture.history.Event.Opened;
import dev.baton.torture.history.Event.Renewed;
import dev.baton.torture.history.Event.Ticked;
import dev.baton.torture.history.Event.Wrote;
import dev.baton.torture.history.History;
import dev.baton.torture.history.Share;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckerTest {
    private static final long SECOND = 1_000_000_000;

    private final List<Event> events = new ArrayList<>();

    @Test
    void holdsMayFollowOneAnotherAndSharedOnesMayOverlap() {
        hold("a", EXCLUSIVE, 1, 0, 10);
        hold("a", READ, 3, 10, 30);
        hold("a", READ, 2, 15, 20);
        hold("a", EXCLUSIVE, 4, 30, 40);
        hold("b", EXCLUSIVE, 1, 0, 40);
        assertThat(broken()).isEmpty();
    }

    @Test
    void anOverlapOfOneNanosecondIsCaughtWithBothHolds() {
        hold("a", EXCLUSIVE, 7, 0, 11);
        hold("a", EXCLUSIVE, 8, 10, 20);
        assertThat(broken()).containsExactly(Rule.EXCLUSION);
        assertThat(violations().get(0).evidence())
                .satisfiesExactly(
                        first -> assertThat(first).endsWith("token 7"),
                        second -> assertThat(second).endsWith("token 8"));
    }

    @Test
    void aWriterConflictsWithAReaderThatOutlastsLaterOnes() {
        hold("a", READ, 1, 0, 100);
        hold("a", READ, 2, 5, 10);
        hold("a", EXCLUSIVE, 3, 50, 60);
        assertThat(broken()).containsExactly(Rule.EXCLUSION);
    }

    @Test
    void aKilledHolderCountsUntilItsLastPromise() {
        events.add(new Granted(0, "A1", "killed", "a", EXCLUSIVE, 1, 10));
        events.add(new Renewed(5, "killed", 20));
        hold("a", EXCLUSIVE, 3, 20, 25);
        assertThat(broken()).isEmpty();
        hold("a", EXCLUSIVE, 2, 15, 16);
        assertThat(broken()).containsExactly(Rule.EXCLUSION);
    }

    @Test
    void permitsAddUp() {
        hold("pool", permits(2, 3), 1, 0, 10);
        hold("pool", permits(1, 3), 2, 1, 10);
        assertThat(broken()).isEmpty();
        hold("pool", permits(1, 3), 3, 9, 12);
        assertThat(broken()).containsExactly(Rule.PERMITS);
    }

    @Test
    void anExclusiveTokenMustExceedEveryEarlierOne() {
        hold("repeated", EXCLUSIVE, 5, 0, 1);
        hold("repeated", EXCLUSIVE, 5, 2, 3);
        hold("belowAReader", READ, 9, 0, 1);
        hold("belowAReader", READ, 4, 2, 3);
        hold("belowAReader", EXCLUSIVE, 8, 4, 5);
        assertThat(broken()).containsExactly(Rule.TOKENS, Rule.TOKENS);
    }

    @Test
    void writesWithoutAnAcknowledgementMayHaveHappened() {
        events.addAll(List.of(new Wrote(1, "A1", 1, 1), new Wrote(2, "B1", 3, 3), new Finished(3, 4, List.of())));
        assertThat(broken()).isEmpty();
    }

    @Test
    void aWriteIsLostIfItsValueRepeatsOrTheCounterEndsBelowIt() {
        events.addAll(List.of(new Wrote(1, "B1", 2, 1), new Wrote(2, "B1", 3, 2), new Wrote(3, "A1", 1, 1)));
        assertThat(broken()).containsExactly(Rule.WRITES);
        events.add(new Finished(4, 1, List.of()));
        assertThat(broken()).containsExactly(Rule.WRITES, Rule.WRITES);
    }

    @Test
    void aTickRunsOnce() {
        events.addAll(List.of(new Ticked(1, "A1", 1), new Ticked(2, "B1", 2), new Ticked(3, "C1", 1)));
        assertThat(broken()).containsExactly(Rule.TICKS);
    }

    @Test
    void aLatchNeedsAllItsCountDownsFirst() {
        events.addAll(List.of(
                new CountingDown(1, "A1", "gate"),
                new CountingDown(1, "B1", "other"),
                new CountingDown(3, "B1", "gate"),
                new Opened(4, "B1", "gate", 2)));
        assertThat(broken()).isEmpty();
        events.add(new Opened(2, "A1", "gate", 2));
        assertThat(broken()).containsExactly(Rule.LATCHES);
    }

    @Test
    void everyNameMustBeGrantedWithinALeasePlusFiveSecondsOfHealing() {
        events.add(new Connected(0, "A1", List.of("early", "late", "punctual"), List.of("job"), 0));
        events.add(new Connected(0, "dead", List.of("punctual"), List.of(), 0));
        events.add(new Granted(12 * SECOND, "B1", "elsewhere", "job", EXCLUSIVE, 1, 13 * SECOND));
        hold("early", EXCLUSIVE, 1, 9 * SECOND, 11 * SECOND);
        events.add(new Healed(10 * SECOND, List.of("A1")));
        hold("punctual", EXCLUSIVE, 1, 17 * SECOND, 18 * SECOND);
        hold("late", EXCLUSIVE, 1, 17 * SECOND + 1, 18 * SECOND);
        assertThat(broken()).containsExactly(Rule.PROGRESS);
        assertThat(violations().get(0).evidence()).last().asString().endsWith("A1 had still not got early, late");
    }

    @Test
    void aWorkerThatOnlyRacesMustStillGetSomething() {
        events.add(new Connected(0, "B1", List.of(), List.of("raced"), 0));
        events.add(new Healed(0, List.of("B1")));
        hold("raced", EXCLUSIVE, 1, 1, 2);
        assertThat(broken()).containsExactly(Rule.PROGRESS);
    }

    @Test
    void leftoversAndUnexcusedFailuresAreViolations() {
        events.addAll(List.of(new Misbehaved(1, "A1", "NullPointerException"), new Finished(2, 0, List.of("a claim"))));
        assertThat(broken()).containsExactly(Rule.BEHAVIOUR, Rule.LEFTOVERS);
    }

    private void hold(String name, Share share, long token, long from, long until) {
        String id = "hold-" + events.size();
        events.add(new Granted(from, "A1", id, name, share, token, Long.MAX_VALUE));
        events.add(new Ended(until, id, until, false));
    }

    private List<Violation> violations() {
        return Checker.check(new History(events), Duration.ofSeconds(2));
    }

    private List<Rule> broken() {
        return violations().stream().map(Violation::rule).toList();
    }
}
