package dev.baton.internal.claims;

import dev.baton.LockKind;
import dev.baton.LockTimeoutException;
import dev.baton.LossReason;
import dev.baton.StoreUnavailableException;
import dev.baton.internal.codec.Label;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;

/** One random history of calls, interrupts, faults and shutdowns on three clients. The seed decides all of it. */
final class Simulation {
    /** What a history can reach. The test asserts that each of these happened. */
    enum Branch {
        RELEASED,
        BUSY,
        INTERRUPTED,
        LOCK_PASSED,
        PERMIT_PASSED,
        READERS_SHARED,
        WAITER_OVERTAKEN,
        CLAIM_KEPT_AND_USED,
        CLAIM_KEPT_IN_VAIN,
        CLAIM_KEPT_AFTER_RECOUNT,
        TURN_EXTENDED,
        TOKENS_USED_UP,
        DOWNGRADED,
        // The rest need faults.
        UNAVAILABLE,
        FAILED_IN_PAUSE,
        CALL_CLOSED,
        NOT_RENEWED,
        FORGOTTEN,
        REVOKED,
        MAX_HOLD,
        CLOSED
    }

    enum Faults {
        NONE,
        ALL,
        /** The store grants at once after it has forgotten, which must break the exclusion. */
        STORE_WITHOUT_PAUSE
    }

    private static final LockSpec LOCK = LockSpec.lock("lock", LockKind.EXCLUSIVE);
    private static final LockSpec READ = LockSpec.lock("lock", LockKind.READ);
    private static final List<LockSpec> SPECS = List.of(
            LOCK,
            LOCK,
            LOCK,
            LOCK,
            READ,
            LockSpec.lock("lock", LockKind.FAIR),
            LockSpec.lock("other", LockKind.EXCLUSIVE),
            new LockSpec("permits", LockKind.SEMAPHORE, 1, 3),
            new LockSpec("permits", LockKind.SEMAPHORE, 2, 3),
            new LockSpec("permits", LockKind.SEMAPHORE, 3, 3),
            new LockSpec("permits", LockKind.SEMAPHORE, 1, 3).withReserved(1));

    /** What the checks remember of one name. */
    private static final class Name {
        final List<Caller> holders = new ArrayList<>();
        final List<Caller> waiters = new ArrayList<>();
        long lastToken;
        long turnStart;
        Client keptBy;
    }

    final Map<Branch, LongAdder> counts = new EnumMap<>(Branch.class);
    long holds;

    private final World world;
    private final SplittableRandom random;
    private final Faults faults;
    private final long hop;
    private final int longestLoop;
    private final List<Client> clients;
    private final Map<String, Name> names = new HashMap<>();
    private int callers;
    private String violation;

    Simulation(long seed, Faults faults) {
        this.world = new World(seed);
        this.random = world.random;
        this.faults = faults;
        this.hop = random.nextBoolean() ? Network.HOP : Network.HOP / 10;
        this.longestLoop = seed % 8 == 0 ? 12_000 : 30; // Most histories are short, so that there are many faults.
        this.clients = List.of(new Client(world), new Client(world), new Client(world));
        clients.forEach(this::heal);
    }

    void run(int steps) {
        for (int i = 0; i < steps && violation == null; i++) {
            Client client = pick(clients);
            if (faults != Faults.NONE && random.nextInt(6) == 0) {
                injectFault(client);
            } else {
                client.schedule(0, new Caller(client)::call);
            }
            world.pass(Duration.ofNanos(upToMillis(random.nextInt(12) == 0 ? 8000 : 20)));
        }
        clients.forEach(this::heal);
        for (int minutes = 0; minutes < 60 && !world.isIdle(); minutes++) {
            world.pass(Duration.ofMinutes(1));
        }
        check(callers == 0, "A call never ended");
        check(world.isIdle(), "Something is still renewed or retried");
        check(world.store.isEmpty(), "A claim was left in the store");
        if (violation != null) {
            throw new AssertionError(violation);
        }
    }

    /** The engine catches what its callbacks throw, so a violation is noted here and thrown at the end. */
    private void check(boolean promise, String otherwise) {
        if (!promise && violation == null) {
            violation = otherwise + ", at " + Duration.ofNanos(world.nanos());
        }
    }

    private void reached(Branch branch) {
        counts.computeIfAbsent(branch, first -> new LongAdder()).increment();
    }

    /** A thread or task that makes one careful call, or takes the same lock many times in quick succession. */
    private final class Caller {
        final Client client;
        final LockSpec spec = pick(SPECS);
        final Name name = names.computeIfAbsent(spec.name(), absent -> new Name());
        final boolean blocking = random.nextInt(4) > 0;
        final boolean looping = random.nextInt(3) == 0;
        final long work = pick(List.of(10_000L, 200_000L));
        final long rest = pick(List.of(5_000L, 5_000L, 2_000_000L));
        int callsLeft = !looping ? 1 : spec.passesClaim() && rest < work ? random.nextInt(longestLoop) + 1 : 5;
        HoldState hold;
        boolean seenInvalid;

        Caller(Client client) {
            this.client = client;
            callers++;
        }

        void call() {
            Duration wait = looping
                    ? Durations.FOREVER
                    : Duration.ofNanos(
                            pick(List.of(0L, upToMillis(30), upToMillis(5000), Durations.FOREVER.toNanos())));
            Client.Call call = client.new Call(spec, wait, blocking);
            long start = world.nanos();
            call.result.whenComplete((granted, error) -> {
                if (granted != null) {
                    enter(granted);
                } else {
                    failed(error, wait.toNanos() - (world.nanos() - start));
                }
            });
            name.waiters.add(this);
            call.start();
            if (!looping && random.nextInt(8) == 0) {
                client.schedule(upToMillis(3000), () -> call.waiter.fail(CancellationException::new));
            }
            if (!wait.equals(Durations.FOREVER)) {
                // The extra nanosecond lets a client that was frozen until now run its own timers first.
                Runnable checkEnded = () -> check(call.result.isDone(), "A timed call was late");
                client.schedule(wait.plus(Client.TIMEOUT).toNanos(), () -> client.schedule(1, checkEnded));
            }
        }

        void failed(Throwable error, long waitLeft) {
            name.waiters.remove(this);
            callers--;
            if (error instanceof LockTimeoutException) {
                check(waitLeft <= 0, "A call gave up early");
                reached(Branch.BUSY);
            } else if (error instanceof StoreUnavailableException unavailable) {
                boolean early = waitLeft > 0;
                check(
                        !early || unavailable.retryAfter().orElse(Duration.ZERO).toNanos() > waitLeft,
                        "A call failed although it could have succeeded");
                reached(early ? Branch.FAILED_IN_PAUSE : Branch.UNAVAILABLE);
            } else if (error instanceof CancellationException) {
                reached(Branch.INTERRUPTED);
            } else {
                check("This Baton is closed".equals(error.getMessage()), "A call failed with " + error);
                reached(Branch.CALL_CLOSED);
            }
        }

        void enter(HoldState granted) {
            holds++;
            hold = granted;
            seenInvalid = false;
            noteHowItWasGranted();
            name.waiters.remove(this);
            name.holders.add(this);
            checkExclusion();
            if (spec.exclusive()) {
                check(hold.token() > name.lastToken, "A token did not rise");
            }
            name.lastToken = Math.max(name.lastToken, hold.token());
            if (!looping && faults != Faults.NONE && random.nextInt(10) == 0) {
                client.schedule(0, () -> granted.limitTo(Duration.ofNanos(upToMillis(3000) + 1)));
            }
            client.schedule(
                    looping ? random.nextLong(work) : upToMillis(random.nextInt(15) == 0 ? 15_000 : 10), this::leave);
        }

        void noteHowItWasGranted() {
            long pass = hold.token() % Label.TOKENS_PER_GRANT;
            if (spec.kind() == LockKind.EXCLUSIVE && name.keptBy != null) {
                reached(pass > 0 ? Branch.CLAIM_KEPT_AND_USED : Branch.CLAIM_KEPT_IN_VAIN);
                name.keptBy = null;
            }
            if (spec.sharesClaim() && name.holders.stream().anyMatch(other -> other.hold.token() == hold.token())) {
                reached(Branch.READERS_SHARED);
            }
            if (firstWaiterLikeThis() != this) {
                check(blocking && spec.passesClaim(), "A call overtook another that it must not");
                reached(Branch.WAITER_OVERTAKEN);
            }
            if (pass == Label.TOKENS_PER_GRANT - 1) {
                reached(Branch.TOKENS_USED_UP);
            }
            if (pass > 0) {
                reached(spec.kind() == LockKind.SEMAPHORE ? Branch.PERMIT_PASSED : Branch.LOCK_PASSED);
            }
            if (spec.kind() == LockKind.EXCLUSIVE && pass == 0) {
                name.turnStart = world.nanos();
            } else if (spec.kind() == LockKind.EXCLUSIVE && world.nanos() - name.turnStart > TurnPolicy.LONGEST_TURN) {
                reached(Branch.TURN_EXTENDED);
                check(faults != Faults.NONE || !othersHaveWaitedForATurn(), "A turn went on while others waited");
            }
        }

        /** Callers with claims of their own are ordered by the store, so only the others can be compared here. */
        Caller firstWaiterLikeThis() {
            for (Caller other : name.waiters) {
                if (other == this || (other.client == client && spec.passesClaim() && other.spec.equals(spec))) {
                    return other;
                }
            }
            return null;
        }

        boolean othersHaveWaitedForATurn() {
            List<SimulatedStore.Entry> queue = world.store.queue(spec.name());
            return queue.size() > 1 && world.nanos() - queue.get(1).queuedAt > TurnPolicy.LONGEST_TURN + hop;
        }

        /** A hold only ever goes from valid to invalid, so two valid holds can first meet when one of them begins. */
        void checkExclusion() {
            long weight = 0;
            for (Caller holder : name.holders.toArray(Caller[]::new)) {
                weight += holder.isValid() ? holder.hold.spec.weight() : 0;
            }
            check(weight <= spec.capacity(), "Conflicting holds are valid");
        }

        boolean isValid() {
            boolean valid = hold.validNanos() > 0;
            check(!valid || !seenInvalid, "A lost hold is valid again");
            seenInvalid |= !valid;
            return valid;
        }

        void leave() {
            HoldState leaving = hold;
            if (!looping && leaving.spec.equals(LOCK) && isValid() && random.nextInt(6) == 0) {
                hold = leaving.addReader(READ);
                leaving.release(true);
                reached(Branch.DOWNGRADED);
                client.schedule(upToMillis(4000), this::leave);
                return;
            }
            isValid();
            name.holders.remove(this);
            boolean lastHere = spec.kind() == LockKind.EXCLUSIVE && firstWaiterLikeThis() == null;
            CompletableFuture<?> free = leaving.release(true);
            LossReason loss = leaving.lossReason();
            reached(loss == null ? Branch.RELEASED : Branch.valueOf(loss.name()));
            if (lastHere && loss == null && free.isDone()) {
                name.keptBy = client;
            } else if (lastHere && loss == null) {
                free.thenRun(() -> {
                    if (isStillGranted(leaving)) {
                        reached(Branch.CLAIM_KEPT_AFTER_RECOUNT);
                    }
                });
            }
            if (--callsLeft == 0) {
                callers--;
            } else {
                free.thenRun(() -> {
                    client.queues.releaseReturned(spec);
                    client.schedule(random.nextLong(rest), this::call);
                });
            }
        }
    }

    private boolean isStillGranted(HoldState released) {
        return world.store.queue(released.spec.name()).stream()
                .anyMatch(entry -> entry.grant == released.token() / Label.TOKENS_PER_GRANT);
    }

    private void injectFault(Client client) {
        Network network = client.network;
        switch (random.nextInt(44)) {
            case 0 -> {
                client.context.lifecycle().close();
                client.queues.failWaiters();
                client.queues.stopKeepingClaims();
                client.schedule(upToMillis(5000), client.queues::abandonHolds);
            }
            case 1, 2, 3, 4 -> client.freeze(Duration.ofNanos(upToMillis(20_000)));
            case 5, 6, 7 -> world.store.revokeHolders("lock");
            case 8, 9, 10 -> network.fate = message -> Network.DROP;
            case 11, 12, 13 -> network.fate = message -> Network.FAIL;
            case 14, 15, 16, 17, 18 -> {
                Network.Message victim = pick(List.of(Network.Message.values()));
                network.fate = message -> message == victim ? mishap() : hop;
            }
            case 19, 20, 21, 22, 23 -> network.fate = message -> random.nextInt(3) == 0 ? mishap() : hop;
            case 24, 25, 26, 27 -> {
                boolean everything = random.nextBoolean();
                world.store.forget(
                        entry -> everything || random.nextBoolean(),
                        faults == Faults.ALL ? Client.LEASE : Duration.ZERO);
            }
            default -> heal(client);
        }
    }

    private void heal(Client client) {
        client.network.fate = message -> hop;
    }

    private long mishap() {
        return pick(List.of(Network.DROP, Network.FAIL, upToMillis(50), upToMillis(25_000)));
    }

    private long upToMillis(int millis) {
        return random.nextLong(millis * 1_000_000L);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
