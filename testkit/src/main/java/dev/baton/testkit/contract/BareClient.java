package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.StoreFactory;
import dev.baton.spi.StoredClaim;
import dev.baton.testkit.BareStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A store without an engine, with the assertions that several suites use. */
final class BareClient extends BareStore {
    BareClient(StoreFactory factory, String namespace, Duration lease) {
        super(factory, namespace, lease, Clients.REQUEST_TIMEOUT);
    }

    static Claim withWeightAndLabel(Claim claim, int weight, String label) {
        return new Claim(claim.name(), claim.id(), weight, claim.capacity(), label);
    }

    /** Makes a claim that must be granted at once, and returns its grant number. */
    long claimGranted(Claim claim) {
        return assertAnswer(Answer.Granted.class, claim(claim)).grant();
    }

    /** Makes a claim that must have to wait. */
    Answer.Waiting claimWaiting(Claim claim) {
        return assertAnswer(Answer.Waiting.class, claim(claim));
    }

    /** Renews a claim that must be granted, and returns its grant number. */
    long renewGranted(Claim claim) {
        return assertAnswer(Answer.Granted.class, renew(claim)).grant();
    }

    /** Renews a claim just after it has expired, when the store has probably not removed it yet. The renewal must fail. */
    void assertLateRenewalFails(Claim claim) throws InterruptedException {
        Thread.sleep(LEASE.dividedBy(2).toMillis()); // A quorum may not show a claim that is brand new.
        Await.eventually(() -> assertThat(claimsOn(claim.name())).doesNotContain(claim));
        assertThat(renew(claim)).isInstanceOf(Answer.Gone.class);
        assertThat(claimsOn(claim.name())).doesNotContain(claim);
    }

    List<StoredClaim> inspect(String name) {
        return join(store.inspect(name));
    }

    List<Claim> claimsOn(String name) {
        return inspect(name).stream().map(StoredClaim::claim).toList();
    }

    Cells cells() {
        return store.cells().orElseThrow();
    }

    /** Returns all pages of a listing. */
    static <T> List<List<T>> pages(Function<@Nullable String, CompletableFuture<Page<T>>> listing) {
        List<List<T>> pages = new ArrayList<>();
        String cursor = null;
        do {
            Page<T> page = join(listing.apply(cursor));
            pages.add(page.items());
            cursor = page.next();
        } while (cursor != null);
        return pages;
    }

    static <A extends Answer> A assertAnswer(Class<A> type, Answer answer) {
        assertThat(answer).isInstanceOf(type);
        return type.cast(answer);
    }
}
