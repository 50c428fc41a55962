package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LONGEST_WAIT;
import static dev.baton.testkit.contract.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.inspect.LockInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Distinct names are distinct locks, whatever a store's keys, paths or collations would make of them. */
interface NameSuite {

    /** Returns names that some store would merge, misread or refuse if it took them as they are. */
    static List<String> lookalikes() {
        return List.of(
                "a",
                "A",
                "a ",
                " a",
                "á",
                "a\u0301",
                "ß",
                "ss",
                "a\0",
                "a\0b",
                "\0",
                "a\n",
                "a/b",
                "a%2Fb",
                "a/",
                "/",
                ".",
                "..",
                "{a}",
                "{}",
                "}",
                "a:b",
                "a|b",
                "a,b",
                "%",
                "_",
                "*",
                "?",
                "[a]",
                "\\",
                "'",
                "\"",
                "';--",
                "😀",
                "😁",
                "\uFFFF",
                "zookeeper",
                "1",
                "01",
                "1.0");
    }

    @Check
    default void namesThatLookAlikeAreDistinctLocks(Fixture s) {
        List<String> names = new ArrayList<>(lookalikes());
        String almostLongest = s.name + "/".repeat(508 - s.name.length());
        Stream.of("😀", "😁", "aaaa", "aaaA").forEach(end -> names.add(almostLongest + end));

        List<Hold> holds = takeAll(s.a, names, Duration.ZERO);

        for (String name : names) {
            Mutex.LOCK.assertBusy(s.b, name);
        }
        eventually(() -> assertThat(s.b.inspector().locks(almostLongest).map(LockInfo::name))
                .containsExactlyInAnyOrderElementsOf(names.subList(names.size() - 4, names.size())));
        holds.forEach(Hold::close);
    }

    @Check
    default void aPrefixIsTextAndNoPattern(Fixture s) {
        List<String> names = lookalikes().stream().map(s::name).toList();
        List<Hold> holds = takeAll(s.a, names, Duration.ZERO);

        for (String prefix : List.of(s.name("%"), s.name("_"), s.name("*"), s.name("a"), s.name("\uFFFF"))) {
            eventually(() -> assertThat(s.b.inspector().locks(prefix).map(LockInfo::name))
                    .containsExactlyInAnyOrderElementsOf(names.stream()
                            .filter(name -> name.startsWith(prefix))
                            .toList()));
        }
        holds.forEach(Hold::close);
    }

    @Check
    default void anythingElseIsRefused(Fixture s) {
        for (String name : List.of("", "a".repeat(513), "é".repeat(257), "half \uD83D")) {
            assertThatIllegalArgumentException().isThrownBy(() -> s.a.lock(name));
            assertThatIllegalArgumentException().isThrownBy(() -> s.a.readWriteLock(name));
            assertThatIllegalArgumentException().isThrownBy(() -> s.a.multiLock(s.name, name));
            assertThatIllegalArgumentException().isThrownBy(() -> s.a.election(name));
        }
    }

    @Check
    default void manyNamesDoNotContendAndLeaveNothingButAHigherToken(Fixture s) throws InterruptedException {
        List<String> names = s.names(100);
        List<Hold> holds = new ArrayList<>(takeAll(s.a, names.subList(0, 50), Duration.ZERO));
        holds.addAll(takeAll(s.b, names.subList(50, 100), Duration.ZERO));

        holds.forEach(Hold::close);

        s.awaitNothingLeft();
        assertThat(Mutex.LOCK.assertFree(s.c, names.get(0)))
                .isGreaterThan(holds.get(0).token());
    }

    @Check
    default void oneClientWaitsOnManyNames(Fixture s) throws InterruptedException {
        List<String> names = s.names(30);
        List<Hold> holds = takeAll(s.a, names, LONGEST_WAIT);
        List<CompletableFuture<Hold>> waiters =
                names.stream().map(name -> Mutex.LOCK.acquireAsync(s.b, name)).toList();
        Await.assertPending(CompletableFuture.anyOf(waiters.toArray(CompletableFuture[]::new)));

        holds.forEach(Hold::close);

        waiters.stream().map(Await::join).forEach(Hold::close);
        s.awaitNothingLeft();
    }

    @Check
    @Check.Lengthy
    default void namespacesShareNothing(Fixture s) throws InterruptedException {
        Baton neighbour = s.connect(s.builder().namespace(Clients.NAMESPACE + ".other"));

        try (Hold hold = Mutex.LOCK.acquire(s.a, s.name)) {
            assertThat(neighbour.inspector().locks("")).isEmpty();
            Mutex.LOCK.assertFree(neighbour, s.name);
            assertThat(hold.isValid()).isTrue();
            Mutex.LOCK.assertBusy(s.b, s.name);
        }
    }

    private static List<Hold> takeAll(Baton client, List<String> names, Duration wait) {
        List<CompletableFuture<Hold>> asked =
                names.stream().map(name -> client.lock(name).acquireAsync(wait)).toList();
        return asked.stream().map(Await::join).toList();
    }
}
