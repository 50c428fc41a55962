package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONG_LEASE;
import static dev.baton.testkit.contract.Await.SHORT_WAIT;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.BareClient.assertAnswer;
import static dev.baton.testkit.contract.BareClient.withWeightAndLabel;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoredClaim;
import dev.baton.testkit.BareStore;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The rules of {@link dev.baton.spi.Store} for claims that wait. */
interface QueueSuite {

    @Check
    default void aReleaseGrantsTheNextClaimAndNotifiesItsClient(Fixture test) {
        Claim first = test.storeA.exclusive(test.name);
        Claim second = test.storeB.exclusive(test.name);
        Claim third = test.storeB.exclusive(test.name);
        long firstGrant = test.storeA.claimGranted(first);
        Answer.Waiting waiting = test.storeB.claimWaiting(second);
        test.storeB.claimWaiting(third);
        assertThat(waiting.trust()).isBetween(Duration.ZERO, LONG_LEASE);
        assertThat(waiting.holder()).isIn(null, first.label());

        test.storeA.release(first);

        List<StoredClaim> queue = test.storeA.inspect(test.name);
        assertThat(queue).extracting(StoredClaim::claim).containsExactly(second, third);
        long grant = queue.get(0).grant();
        assertThat(grant).isGreaterThan(firstGrant);
        assertThat(queue.get(1).grant()).isZero();
        eventually(() -> assertThat(
                        test.storeB.notices.containsKey(second.id()) || test.storeB.woken.contains(second.id()))
                .as("the next client was told")
                .isTrue());
        assertThat(test.storeB.notices.get(second.id())).isIn(null, new BareStore.Notice(grant, waiting.term()));
        assertThat(test.storeB.notices).doesNotContainKey(third.id());
        assertThat(test.storeB.renewGranted(second)).isEqualTo(grant);
    }

    @Check
    default void aClaimThatFitsStillWaitsBehindOneThatDoesNot(Fixture test) {
        Claim heavy = test.storeB.weighing(test.name, 2, 3);
        Claim light = test.storeA.weighing(test.name, 1, 3);
        test.storeA.claimGranted(test.storeA.weighing(test.name, 2, 3));
        test.storeB.claimWaiting(heavy);
        test.storeA.claimWaiting(light);

        test.storeB.release(heavy);

        assertThat(test.storeA.renew(light)).isInstanceOf(Answer.Granted.class);
    }

    @Check
    default void aDowngradeAdmitsTheReadersBehindItUpToTheNextWriter(Fixture test) {
        Claim writer = test.storeA.exclusive(test.name);
        List<Claim> behind = List.of(
                test.storeB.shared(test.name),
                test.storeB.shared(test.name),
                test.storeB.exclusive(test.name),
                test.storeB.shared(test.name));
        test.storeA.claimGranted(writer);
        behind.forEach(test.storeB::claimWaiting);

        test.storeA.renewGranted(withWeightAndLabel(writer, 1, writer.label()));

        assertThat(test.storeB.store.renew(behind).stream().map(Await::join))
                .hasExactlyElementsOfTypes(
                        Answer.Granted.class, Answer.Granted.class, Answer.Waiting.class, Answer.Waiting.class);
    }

    @Check
    default void anotherCapacityIsRefusedOnlyWhileTheNameIsInUse(Fixture test) {
        Claim first = test.storeA.weighing(test.name, 1, 3);
        test.storeA.claimGranted(first);

        assertThat(join(test.storeB.store.claim(test.storeB.weighing(test.name, 1, 5), true)))
                .isEqualTo(new Answer.Mismatch(3));
        eventually(() -> assertThat(test.storeB.claimsOn(test.name)).containsExactly(first));

        test.storeA.release(first);
        assertThat(test.storeB.claimGranted(test.storeB.weighing(test.name, 1, 5)))
                .isPositive();
    }

    @Check
    default void aGrantDoesNotExtendAClaim(Fixture test) throws InterruptedException {
        Claim held = test.storeA.exclusive(test.name);
        test.storeA.claimGranted(held);
        // A client of its own, since a store may keep one lease for all of a client's claims.
        BareClient waiter = test.openBare(LONG_LEASE);
        waiter.claimWaiting(waiter.exclusive(test.name));
        Thread.sleep(SHORT_WAIT.toMillis());
        Duration left = test.storeA.inspect(test.name).get(1).leaseLeft();

        test.storeA.release(held);

        assertThat(test.storeA.inspect(test.name).get(0).leaseLeft()).isLessThanOrEqualTo(left);
    }

    @Check
    default void aWaitingClaimCannotBeRevoked(Fixture test) {
        Claim waiter = test.storeB.exclusive(test.name);
        test.storeA.claimGranted(test.storeA.exclusive(test.name));
        test.storeB.claimWaiting(waiter);

        assertThat(join(test.storeA.store.revoke(test.name, waiter.id()))).isFalse();

        assertThat(test.storeB.renew(waiter)).isInstanceOf(Answer.Waiting.class);
    }

    @Check
    @Check.Slow
    default void aRenewalRemovesTheExpiredClaimsAheadOfIt(Fixture test) {
        BareClient expiring = test.openBare(LEASE);
        Claim survivor = test.storeA.exclusive(test.name);
        Stream.generate(() -> expiring.store.claim(expiring.exclusive(test.name), true))
                .limit(10)
                .toList()
                .forEach(Await::join);
        assertThat(test.storeA.claimWaiting(survivor).recheck()).isLessThan(LEASE.plusSeconds(3));
        expiring.close();

        eventually(() -> assertThat(test.storeA.claimsOn(test.name)).containsExactly(survivor));

        assertThat(assertAnswer(Answer.Granted.class, test.storeA.renew(survivor))
                        .trust())
                .isPositive();
    }

    @Check
    @Check.Slow
    default void anExpiredWaitingClaimCannotBeRenewed(Fixture test) throws InterruptedException {
        BareClient late = test.openBare(LEASE);
        Claim claim = late.exclusive(test.name);
        test.storeA.claimGranted(test.storeA.exclusive(test.name));
        test.storeA.claimWaiting(test.storeA.exclusive(test.name));
        late.claimWaiting(claim);

        late.assertLateRenewalFails(claim);
    }

    @Check
    default void aListingKeepsEachQueueTogetherAndInOrder(Fixture test) {
        List<List<Claim>> queues = test.names(12).stream()
                .map(name ->
                        List.of(test.storeA.exclusive(name), test.storeA.shared(name), test.storeA.exclusive(name)))
                .toList();
        queues.stream()
                .flatMap(List::stream)
                .map(claim -> test.storeA.store.claim(claim, true))
                .toList()
                .forEach(Await::join);

        List<List<Claim>> pages =
                BareClient.<StoredClaim>pages(cursor -> test.storeB.store.list(test.name, cursor)).stream()
                        .map(page -> page.stream().map(StoredClaim::claim).toList())
                        .toList();

        assertThat(pages.stream().flatMap(List::stream)).hasSize(36);
        for (List<Claim> queue : queues) {
            assertThat(pages).anySatisfy(page -> assertThat(page).containsSequence(queue));
        }
    }
}
