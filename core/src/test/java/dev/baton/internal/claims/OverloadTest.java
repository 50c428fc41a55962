package dev.baton.internal.claims;

import static dev.baton.support.Durations.FOREVER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.LimitExceededException;
import dev.baton.LockKind;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.claims.Client.Call;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A store that is healthy but slow meets more calls than it can serve. */
class OverloadTest {
    private final World world = new World();
    private final Client a = new Client(world);
    private long storeBusyUntil;

    /** From now on the store serves one request at a time, and a thousand in a second. */
    private void slowDownStore() {
        a.network.fate = message -> {
            if (message != Network.Message.REQUEST) {
                return Network.HOP;
            }
            storeBusyUntil = Math.max(storeBusyUntil, world.nanos()) + 1_000_000;
            return storeBusyUntil - world.nanos();
        };
    }

    private List<Call> lockMany(int names, Duration wait) {
        return IntStream.range(0, names).mapToObj(i -> a.lock("x" + i, wait)).toList();
    }

    @Test
    void aFloodOfNewClaimsLosesNoHold() {
        Call holder = a.lock("held", FOREVER);
        world.pass(ofMillis(2));
        slowDownStore();

        List<Call> flood = lockMany(15_000, FOREVER);
        world.pass(ofSeconds(25));

        assertThat(holder.holds()).isTrue();
        assertThat(flood).allMatch(Call::holds);
    }

    @Test
    void callsThatCouldNotBeSentInTimeNameTheLimitAndDoNotBlameTheStore() {
        slowDownStore();

        List<Call> flood = lockMany(5000, Duration.ZERO);
        world.pass(Client.TIMEOUT);

        assertThat(flood.subList(0, 1000)).allMatch(Call::holds);
        assertThat(flood)
                .filteredOn(call -> !call.holds())
                .isNotEmpty()
                .allMatch(call -> call.failure() instanceof LimitExceededException e
                        && e.limit().equals("claims in flight"));
    }

    @Test
    void aSilentStoreIsNotTakenForOverload() {
        a.network.fate = message -> Network.DROP;

        List<Call> flood = lockMany(1000, Duration.ZERO);
        world.pass(Client.TIMEOUT);

        assertThat(flood).allMatch(call -> call.failure() instanceof StoreUnavailableException);
    }

    @Test
    void aClientRefusesAtOnceToWaitForMoreNamesThanItsLimit() {
        lockMany(200_000, FOREVER);

        assertThatThrownBy(() -> a.lock("one more", FOREVER)).hasMessageContaining("claims per client");
        assertThat(a.lock("x1", FOREVER).failure()).isNull();
    }

    @Test
    void aRefusedClaimCostsNoEarlierWaiterItsPlace() {
        LockSpec semaphore = new LockSpec("x", LockKind.SEMAPHORE, 1, 2);
        Call holder = new Client(world).call(new LockSpec("x", LockKind.SEMAPHORE, 2, 2), FOREVER);
        Call earlier = a.call(semaphore, FOREVER);
        world.pass(ofMillis(2));
        a.network.refusal = new LimitExceededException("claims per name", "The queue is full.");

        Call later = a.call(semaphore, FOREVER);
        holder.hold().release(true);
        world.pass(ofMillis(10));

        assertThat(later.failure()).isSameAs(a.network.refusal);
        assertThat(earlier.holds()).isTrue();
    }

    @Test
    void aCallIsRefusedAtOnceIfAMillionWaitForItsName() {
        for (int i = 0; i < 1_000_000; i++) {
            a.lock("x", FOREVER);
        }

        assertThat(a.lock("x", FOREVER).failure()).hasMessageContaining("waiters per name");
    }
}
