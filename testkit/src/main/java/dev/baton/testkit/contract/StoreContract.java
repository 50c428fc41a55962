package dev.baton.testkit.contract;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.ResourceLockTarget;

/** The tests that every kind of store must pass. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@ResourceLock(value = StoreContract.STORE, mode = ResourceAccessMode.READ, target = ResourceLockTarget.CHILDREN)
@ExtendWith(FixtureResolver.class)
abstract class StoreContract
        implements ClaimSuite,
                ModelSuite,
                MutexSuite,
                LockSuite,
                LeaseSuite,
                NameSuite,
                ReadWriteSuite,
                MultiLockSuite,
                BatcherSuite,
                ElectionSuite,
                LostReplySuite,
                InspectionSuite,
                DeadlockSuite,
                ShutdownSuite {

    /** The JUnit resource that all tests share. A test that must run alone locks it exclusively. */
    static final String STORE = "the store under contract";

    private @Nullable Clients clients;

    /** Returns the URI of a running store. */
    protected abstract String uri();

    /** Returns the primitives that must behave as a mutex. */
    List<Mutex> mutexes() {
        return List.of(Mutex.values());
    }

    /** Returns those of the mutexes that belong to a thread. */
    List<Mutex> locks() {
        return mutexes().stream().filter(mutex -> mutex != Mutex.ONE_PERMIT).toList();
    }

    Fixture newFixture() {
        return new Fixture(Objects.requireNonNull(clients));
    }

    @BeforeAll
    void connectSharedClients() {
        clients = new Clients(uri());
    }

    @AfterAll
    void closeSharedClients() {
        if (clients != null) {
            clients.close();
        }
    }
}
