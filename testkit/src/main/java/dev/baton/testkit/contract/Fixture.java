package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.inspect.ClaimInfo;
import dev.baton.inspect.LockInfo;
import dev.baton.spi.StoreFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;

/** Gives one test a unique name and the shared clients, and closes the threads and clients that the test starts. */
final class Fixture implements AutoCloseable {
    /** No other test uses this name, or any name that starts with it. */
    final String name = "t" + UUID.randomUUID().toString().substring(0, 13);

    /** Clients with a long lease, whose application names are "a" to "e". */
    final Baton a, b, c, d, e;

    /** A client with the short lease. */
    final Baton shortLease;

    /** Clients without an engine, with a long lease. */
    final BareClient storeA, storeB;

    final String uri;
    final StoreFactory store;

    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

    Fixture(Clients clients) {
        uri = clients.uri;
        store = clients.store;
        a = clients.longLease.get(0);
        b = clients.longLease.get(1);
        c = clients.longLease.get(2);
        d = clients.longLease.get(3);
        e = clients.longLease.get(4);
        shortLease = clients.shortLease;
        storeA = clients.bare.get(0);
        storeB = clients.bare.get(1);
    }

    String name(Object suffix) {
        return name + "/" + suffix;
    }

    List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(this::name).toList();
    }

    /** Returns the settings of the shared clients, for a test that needs a client of its own. */
    BatonBuilder builder() {
        return Clients.builder(store);
    }

    Baton connect(BatonBuilder builder) {
        return closeLater(builder.connect());
    }

    BareClient openBare(Duration lease) {
        return closeLater(new BareClient(store, Clients.NAMESPACE, lease));
    }

    /** Starts a call on a new thread. */
    <T> Task<T> call(Callable<T> call) {
        return closeLater(Task.start(name, call));
    }

    /** Starts an action on a new thread. */
    Task<Boolean> run(Action action) {
        return call(() -> {
            action.run();
            return true;
        });
    }

    /** Runs the work on this many threads for each of the clients, and waits for all. */
    void runOnEach(List<Baton> clients, int threads, Work work) {
        List<Task<Boolean>> tasks = new ArrayList<>();
        for (Baton client : clients) {
            for (int i = 0; i < threads; i++) {
                int worker = tasks.size();
                tasks.add(run(() -> work.run(client, worker)));
            }
        }
        tasks.forEach(task -> join(task));
    }

    LockInfo show(String lock) {
        return e.inspector().show(lock).lock();
    }

    /** Waits until the lock has exactly one holder, and returns it. A quorum of servers may show a new holder late. */
    ClaimInfo awaitHolder(String lock) {
        List<ClaimInfo> holders = new ArrayList<>();
        eventually(() -> {
            List<ClaimInfo> shown = show(lock).holders();
            assertThat(shown).hasSize(1);
            holders.addAll(shown);
        });
        return holders.get(0);
    }

    void awaitWaiters(String lock, int count) {
        eventually(() -> assertThat(show(lock).waiters()).hasSize(count));
    }

    /** Waits until none of this test's names has a claim. */
    void awaitNothingLeft() {
        eventually(() -> assertThat(e.inspector().locks(name)).isEmpty());
    }

    /** Waits until this name has no claim, which is cheaper than {@link #awaitNothingLeft}. */
    void awaitFree(String lock) {
        eventually(() -> assertThat(show(lock)).matches(LockInfo::isFree));
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        resources.push(resource);
        return resource;
    }

    @Override
    public void close() {
        Assertions.assertAll(resources.stream().map(resource -> resource::close));
    }

    interface Action {
        void run() throws Exception;
    }

    interface Work {
        void run(Baton client, int worker) throws Exception;
    }
}
