package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.BareClient.withWeightAndLabel;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoredClaim;
import dev.baton.testkit.contract.QueueModel.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Applies random operations on one name both to a store and to the {@link QueueModel}, and compares the two. */
final class RandomHistory {
    private final QueueModel model = new QueueModel();
    private final List<String> steps = new ArrayList<>();
    private final Supplier<String> description;
    private final String name;
    private final Random random;
    private final BareClient observer;
    private final boolean ordered;

    RandomHistory(String name, long seed, BareClient observer) {
        this.name = name;
        this.observer = observer;
        random = new Random(seed);
        ordered = observer.store.cells().isPresent();
        description = () -> "seed " + seed + ", after " + String.join("; ", steps);
    }

    void step(List<BareClient> clients) {
        int choice = model.live.isEmpty() ? 0 : random.nextInt(20);
        if (choice < 8) {
            claim(pick(clients));
        } else if (choice < 13) {
            release(pick(model.live));
        } else if (choice < 15) {
            renew(pick(model.live));
        } else if (choice < 18) {
            downgrade(pick(model.live));
        } else if (choice < 19) {
            revoke(pick(model.live), clients);
        } else {
            Entry any = pick(model.history);
            if (clients.contains(any.client)) {
                renew(any);
            }
        }
        compare();
    }

    void claim(BareClient client) {
        boolean sameCapacity = !model.live.isEmpty() && random.nextInt(8) > 0;
        int anyCapacity = ordered ? pick(List.of(Claim.LOCK_CAPACITY, 2, 5)) : Claim.LOCK_CAPACITY;
        int capacity = sameCapacity ? model.live.get(0).claim.capacity() : anyCapacity;
        int weight = capacity == Claim.LOCK_CAPACITY ? pick(List.of(1, capacity)) : 1 + random.nextInt(capacity);
        boolean queue = random.nextInt(4) > 0;
        Entry entry = new Entry(client, client.weighing(name, weight, capacity));
        logStep(queue ? "claim" : "try", entry);
        Class<? extends Answer> expected = model.claim(entry, queue && ordered);
        if (ordered || expected != Answer.Granted.class) {
            expect(entry, expected, join(client.store.claim(entry.claim, queue)));
            return;
        }
        // A quorum answers before its slowest servers have removed earlier claims, so it may briefly stay busy.
        eventually(() -> {
            entry.claim = client.weighing(name, weight, capacity);
            expect(entry, expected, join(client.store.claim(entry.claim, queue)));
        });
    }

    /** Renews a client's claims, so that they expire only when the test says so. */
    void keepAlive(BareClient client) {
        model.live.stream().filter(entry -> entry.client == client).forEach(this::renew);
    }

    /** Waits for the claims of a client that has been closed to expire, while nothing touches the name. */
    void expire(BareClient client) {
        model.live.stream().filter(entry -> entry.client == client).forEach(entry -> logStep("expire", entry));
        model.live.removeIf(entry -> entry.client == client);
        eventually(this::compareNow);
    }

    /** Releases what is left, front first, and checks the order of all grant numbers. */
    void finish() {
        while (!model.live.isEmpty()) {
            renew(model.live.get(0));
            release(model.live.get(0));
        }
        compare();
        List<Entry> granted =
                model.history.stream().filter(entry -> entry.grant != 0).toList();
        for (int i = 0; i < granted.size(); i++) {
            Entry later = granted.get(i);
            assertThat(granted.subList(0, i))
                    .as(description)
                    .noneMatch(
                            earlier -> QueueModel.conflict(earlier.claim, later.claim) && earlier.grant >= later.grant);
        }
    }

    private void release(Entry entry) {
        logStep("release", entry);
        model.live.remove(entry);
        entry.client.release(entry.claim);
    }

    private void renew(Entry entry) {
        logStep("renew", entry);
        expect(entry, model.expectedAnswer(entry), entry.client.renew(entry.claim));
    }

    private void downgrade(Entry entry) {
        if (entry.grant != 0 && !entry.revoked) {
            entry.claim = withWeightAndLabel(entry.claim, 1, "downgraded:" + steps.size());
        }
        renew(entry);
    }

    /** Only for clients with a long lease, since a revoked claim cannot be kept alive. */
    private void revoke(Entry entry, List<BareClient> clients) {
        if (entry.grant != 0 && entry.client == clients.get(0)) {
            logStep("revoke", entry);
            entry.revoked = true;
            assertThat(join(observer.store.revoke(name, entry.claim.id())))
                    .as(description)
                    .isTrue();
        }
    }

    private void expect(Entry entry, Class<? extends Answer> expected, Answer answer) {
        assertThat(answer).as(description).isInstanceOf(expected);
        if (answer instanceof Answer.Granted granted) {
            assertThat(entry.grant).as(description).isIn(0L, granted.grant());
            entry.grant = granted.grant();
        }
    }

    private void compare() {
        if (ordered) {
            compareNow();
        } else {
            eventually(this::compareNow);
        }
    }

    private void compareNow() {
        List<StoredClaim> stored = observer.inspect(name);
        List<Claim> claims = stored.stream().map(StoredClaim::claim).toList();
        List<Claim> expected = model.live.stream().map(entry -> entry.claim).toList();
        assertThat(claims).as(description).containsExactlyInAnyOrderElementsOf(expected);
        if (ordered) {
            assertThat(claims).as(description).isEqualTo(expected);
        }
        for (Entry entry : model.live) {
            StoredClaim found = stored.get(claims.indexOf(entry.claim));
            assertThat(found.revoked()).as(description).isEqualTo(entry.revoked);
            // An inspection changes nothing, so a claim behind an expired one may show as waiting until its renewal.
            if (entry.grant != 0 || !model.isGranted(entry)) {
                assertThat(found.grant()).as(description).isEqualTo(entry.grant);
            }
        }
    }

    private void logStep(String action, Entry entry) {
        Claim claim = entry.claim;
        steps.add("%s %s (%d of %d)".formatted(action, claim.id().substring(12), claim.weight(), claim.capacity()));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
