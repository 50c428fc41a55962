package dev.baton.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.LockKind;
import dev.baton.LockTimeoutException;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.engine.Client.Call;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** One random history of calls, interrupts, faults and shutdowns, checked after every event. */
final class Simulation {
    enum Ending {
        RELEASED,
        LOST,
        BUSY,
        UNAVAILABLE,
        INTERRUPTED,
        CLOSED
    }

    private static final List<LockSpec> WANTS = List.of(
            LockSpec.lock("lock", LockKind.EXCLUSIVE),
            LockSpec.lock("lock", LockKind.EXCLUSIVE),
            LockSpec.lock("lock", LockKind.EXCLUSIVE),
            LockSpec.lock("lock", LockKind.FAIR),
            LockSpec.lock("lock", LockKind.READ),
            LockSpec.lock("other", LockKind.EXCLUSIVE),
            new LockSpec("permits", LockKind.SEMAPHORE, 1, 3),
            new LockSpec("permits", LockKind.SEMAPHORE, 2, 3),
            new LockSpec("permits", LockKind.SEMAPHORE, 3, 3));

    /** A hold that has begun. A downgrade replaces its tenure. */
    private static final class Holder {
        HoldState tenure;
        boolean seenInvalid;
        int told;
    }

    private final World world = new World();
    private final List<Client> clients = List.of(new Client(world), new Client(world), new Client(world));
    private final List<Call> calls = new ArrayList<>();
    private final List<Holder> holders = new ArrayList<>();
    private final List<Runnable> finalChecks = new ArrayList<>();
    private final Map<String, Long> lastTokens = new HashMap<>();
    private final Random random;
    private final boolean faults;
    private final Consumer<Ending> endings;

    Simulation(long seed, boolean faults, Consumer<Ending> endings) {
        this.random = new Random(seed);
        this.faults = faults;
        this.endings = endings;
        world.invariant = this::checkExclusion;
    }

    void run(int steps) {
        for (int i = 0; i < steps; i++) {
            Client client = pick(clients);
            if (faults && random.nextInt(6) == 0) {
                injectFault(client);
            } else if (!client.isFrozen()) {
                call(client);
            }
            world.pass(someTime(random.nextInt(12) == 0 ? 8000 : 20));
        }
        clients.forEach(client -> client.wire.fate = message -> Wire.HOP);
        for (int minutes = 0; minutes < 30 && !world.isIdle(); minutes++) {
            world.pass(Duration.ofMinutes(1));
        }
        assertThat(calls).as("every call has ended").allMatch(call -> call.result.isDone());
        assertThat(world.isIdle()).as("nothing is renewed or retried any more").isTrue();
        assertThat(clients.get(0).wire.direct().list("", null).join().items()).isEmpty();
        finalChecks.forEach(Runnable::run);
    }

    private void call(Client client) {
        Duration wait = pick(List.of(Duration.ZERO, someTime(30), someTime(5000), Durations.FOREVER));
        Call call = client.call(pick(WANTS), wait);
        calls.add(call);
        if (random.nextInt(8) == 0) {
            client.schedule(someTime(3000).toNanos(), call::interrupt);
        }
        boolean[] onTime = {true};
        if (!wait.equals(Durations.FOREVER)) {
            client.schedule(wait.plus(Client.TIMEOUT).toNanos(), () -> onTime[0] = call.result.isDone());
        }
        finalChecks.add(
                () -> assertThat(onTime[0]).as("a timed call ends in time").isTrue());
        call.result.whenComplete((tenure, error) -> {
            long took = world.nanos() - call.startedAt;
            if (tenure != null) {
                client.schedule(0, () -> hold(client, tenure));
            } else if (error instanceof LockTimeoutException) {
                finalChecks.add(() -> assertThat(took).isGreaterThanOrEqualTo(wait.toNanos()));
                endings.accept(Ending.BUSY);
            } else if (error instanceof StoreUnavailableException) {
                endings.accept(Ending.UNAVAILABLE);
            } else if (error instanceof CancellationException) {
                endings.accept(Ending.INTERRUPTED);
            } else {
                finalChecks.add(() -> assertThat(error).hasMessage("This Baton is closed"));
                endings.accept(Ending.CLOSED);
            }
        });
    }

    private void hold(Client client, HoldState tenure) {
        if (tenure.want.exclusive() && tenure.validNanos() > 0) {
            assertThat(tenure.token).isGreaterThan(lastTokens.getOrDefault(tenure.want.name(), 0L));
            lastTokens.put(tenure.want.name(), tenure.token);
        }
        Holder holder = new Holder();
        holder.tenure = tenure;
        holders.add(holder);
        new DefaultHold(List.of(tenure)).onLost(() -> holder.told++);
        finalChecks.add(() -> assertThat(holder.told).isEqualTo(tenure.isLost() ? 1 : 0));
        if (faults && random.nextInt(10) == 0) {
            tenure.limitTo(someTime(3000).plusNanos(1));
        }
        client.schedule(someTime(random.nextInt(15) == 0 ? 15_000 : 10).toNanos(), () -> leave(client, holder));
    }

    private void leave(Client client, Holder holder) {
        HoldState tenure = holder.tenure;
        if (tenure.want.threadOwned() && tenure.want.exclusive() && tenure.validNanos() > 0 && random.nextInt(6) == 0) {
            holder.tenure = tenure.joinAsReader(LockSpec.lock(tenure.want.name(), LockKind.READ));
            client.schedule(someTime(4000).toNanos(), () -> leave(client, holder));
        } else {
            holders.remove(holder);
        }
        tenure.exit();
        endings.accept(tenure.isLost() ? Ending.LOST : Ending.RELEASED);
    }

    private void injectFault(Client client) {
        switch (random.nextInt(40)) {
            case 0 -> {
                client.engine.dismissWaiters();
                client.schedule(someTime(5000).toNanos(), client.engine.keeper::abandonHolders);
            }
            case 1, 2, 3, 4 -> client.freeze(someTime(20_000));
            case 5, 6, 7 ->
                client.stored("lock")
                        .forEach(stored ->
                                client.wire.revoke("lock", stored.claim().id()));
            case 8, 9, 10 -> client.wire.fate = message -> Wire.DROP;
            case 11, 12, 13 -> client.wire.fate = message -> Wire.FAIL;
            case 14, 15, 16, 17, 18 -> {
                Wire.Message victim = pick(List.of(Wire.Message.values()));
                client.wire.fate = message -> message == victim ? mishap() : Wire.HOP;
            }
            case 19, 20, 21, 22, 23 -> client.wire.fate = message -> random.nextInt(3) == 0 ? mishap() : Wire.HOP;
            default -> client.wire.fate = message -> Wire.HOP;
        }
    }

    private long mishap() {
        return pick(List.of(
                Wire.DROP, Wire.FAIL, someTime(50).toNanos(), someTime(25_000).toNanos()));
    }

    private void checkExclusion() {
        Map<String, Long> taken = new HashMap<>();
        // Asking can end a hold and so start another, which changes the list.
        for (Holder holder : List.copyOf(holders)) {
            LockSpec want = holder.tenure.want;
            if (holder.tenure.validNanos() == 0) {
                holder.seenInvalid = true;
            } else if (holder.seenInvalid) {
                throw new AssertionError("A lost hold of " + want + " is valid again");
            } else if (taken.merge(want.name(), (long) want.weight(), Long::sum) > want.capacity()) {
                throw new AssertionError("Conflicting holds of " + want + " are valid at " + world.instant());
            }
        }
    }

    private Duration someTime(int maxMillis) {
        return Duration.ofNanos(random.nextLong(maxMillis * 1_000_000L));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
