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

/** Different names are different locks, even if a store's keys, paths or collations would treat them as equal. */
interface NameSuite {

    /** Returns names that some store would merge, misread or refuse if it did not encode them. */
    static List<String> similarNames() {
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
    default void namesThatLookAlikeAreDistinctLocks(Fixture test) {
        List<String> names = new ArrayList<>(similarNames());
        String almostLongest = test.name + "/".repeat(508 - test.name.length());
        Stream.of("😀", "😁", "aaaa", "aaaA").forEach(end -> names.add(almostLongest + end));

        List<Hold> holds = acquireAll(test.a, names, Duration.ZERO);

        for (String name : names) {
            Mutex.LOCK.assertBusy(test.b, name);
        }
        eventually(() -> assertThat(test.b.inspector().locks(almostLongest).map(LockInfo::name))
                .containsExactlyInAnyOrderElementsOf(names.subList(names.size() - 4, names.size())));
        holds.forEach(Hold::close);
    }

    @Check
    default void aPrefixIsMatchedAsTextAndNotAsAPattern(Fixture test) {
        List<String> names = similarNames().stream().map(test::name).toList();
        List<Hold> holds = acquireAll(test.a, names, Duration.ZERO);

        for (String prefix :
                List.of(test.name("%"), test.name("_"), test.name("*"), test.name("a"), test.name("\uFFFF"))) {
            eventually(() -> assertThat(test.b.inspector().locks(prefix).map(LockInfo::name))
                    .containsExactlyInAnyOrderElementsOf(names.stream()
                            .filter(name -> name.startsWith(prefix))
                            .toList()));
        }
        holds.forEach(Hold::close);
    }

    @Check
    default void emptyOverlongAndMalformedNamesAreRefused(Fixture test) {
        for (String name : List.of("", "a".repeat(513), "é".repeat(257), "half \uD83D")) {
            assertThatIllegalArgumentException().isThrownBy(() -> test.a.lock(name));
            assertThatIllegalArgumentException().isThrownBy(() -> test.a.readWriteLock(name));
            assertThatIllegalArgumentException().isThrownBy(() -> test.a.multiLock(test.name, name));
            assertThatIllegalArgumentException().isThrownBy(() -> test.a.election(name));
        }
    }

    @Check
    default void manyNamesAreIndependentLeaveNoClaimsAndKeepTokensRising(Fixture test) throws InterruptedException {
        List<String> names = test.names(100);
        List<Hold> holds = new ArrayList<>(acquireAll(test.a, names.subList(0, 50), Duration.ZERO));
        holds.addAll(acquireAll(test.b, names.subList(50, 100), Duration.ZERO));

        holds.forEach(Hold::close);

        test.awaitNothingLeft();
        assertThat(Mutex.LOCK.assertFree(test.c, names.get(0)))
                .isGreaterThan(holds.get(0).token());
    }

    @Check
    default void oneClientWaitsOnManyNames(Fixture test) throws InterruptedException {
        List<String> names = test.names(30);
        List<Hold> holds = acquireAll(test.a, names, LONGEST_WAIT);
        List<CompletableFuture<Hold>> waiters = names.stream()
                .map(name -> Mutex.LOCK.acquireAsync(test.b, name))
                .toList();
        Await.assertPending(CompletableFuture.anyOf(waiters.toArray(CompletableFuture[]::new)));

        holds.forEach(Hold::close);

        waiters.stream().map(Await::join).forEach(Hold::close);
        test.awaitNothingLeft();
    }

    @Check
    @Check.Slow
    default void namespacesShareNothing(Fixture test) throws InterruptedException {
        Baton otherNamespace = test.connect(test.builder().lease(Await.LEASE).namespace(Clients.NAMESPACE + ".other"));

        try (Hold hold = Mutex.LOCK.acquire(test.a, test.name)) {
            assertThat(otherNamespace.inspector().locks("")).isEmpty();
            Mutex.LOCK.assertFree(otherNamespace, test.name);
            assertThat(hold.isValid()).isTrue();
            Mutex.LOCK.assertBusy(test.b, test.name);
        }
    }

    private static List<Hold> acquireAll(Baton client, List<String> names, Duration wait) {
        List<CompletableFuture<Hold>> requested =
                names.stream().map(name -> client.lock(name).acquireAsync(wait)).toList();
        return requested.stream().map(Await::join).toList();
    }
}
