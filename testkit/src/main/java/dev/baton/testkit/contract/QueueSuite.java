package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONG_LEASE;
import static dev.baton.testkit.contract.Await.MOMENT;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.BareClient.as;
import static dev.baton.testkit.contract.BareClient.changed;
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
    default void aReleaseGrantsTheNextClaimAndTellsItsClient(Fixture s) {
        Claim first = s.x.exclusive(s.name);
        Claim second = s.y.exclusive(s.name);
        Claim third = s.y.exclusive(s.name);
        long firstGrant = s.x.take(first);
        Answer.Waiting waiting = s.y.queue(second);
        s.y.queue(third);
        assertThat(waiting.trust()).isBetween(Duration.ZERO, LONG_LEASE);
        assertThat(waiting.holder()).isIn(null, first.label());

        s.x.release(first);

        List<StoredClaim> queue = s.x.inspect(s.name);
        assertThat(queue).extracting(StoredClaim::claim).containsExactly(second, third);
        long grant = queue.get(0).grant();
        assertThat(grant).isGreaterThan(firstGrant);
        assertThat(queue.get(1).grant()).isZero();
        eventually(() -> assertThat(s.y.notices.containsKey(second.id()) || s.y.woken.contains(second.id()))
                .as("the next client was told")
                .isTrue());
        assertThat(s.y.notices.get(second.id())).isIn(null, new BareStore.Notice(grant, waiting.term()));
        assertThat(s.y.notices).doesNotContainKey(third.id());
        assertThat(s.y.grantOf(second)).isEqualTo(grant);
    }

    @Check
    default void aClaimThatFitsStillWaitsBehindOneThatDoesNot(Fixture s) {
        Claim heavy = s.y.weighing(s.name, 2, 3);
        Claim light = s.x.weighing(s.name, 1, 3);
        s.x.take(s.x.weighing(s.name, 2, 3));
        s.y.queue(heavy);
        s.x.queue(light);

        s.y.release(heavy);

        assertThat(s.x.renew(light)).isInstanceOf(Answer.Granted.class);
    }

    @Check
    default void aDowngradeAdmitsTheReadersBehindItUpToTheNextWriter(Fixture s) {
        Claim writer = s.x.exclusive(s.name);
        List<Claim> behind = List.of(s.y.shared(s.name), s.y.shared(s.name), s.y.exclusive(s.name), s.y.shared(s.name));
        s.x.take(writer);
        behind.forEach(s.y::queue);

        s.x.grantOf(changed(writer, 1, writer.label()));

        assertThat(s.y.store.renew(behind).stream().map(Await::join))
                .hasExactlyElementsOfTypes(
                        Answer.Granted.class, Answer.Granted.class, Answer.Waiting.class, Answer.Waiting.class);
    }

    @Check
    default void anotherCapacityIsRefusedOnlyWhileTheNameIsInUse(Fixture s) {
        Claim ofThree = s.x.weighing(s.name, 1, 3);
        s.x.take(ofThree);

        assertThat(join(s.y.store.claim(s.y.weighing(s.name, 1, 5), true))).isEqualTo(new Answer.Mismatch(3));
        eventually(() -> assertThat(s.y.claimsOn(s.name)).containsExactly(ofThree));

        s.x.release(ofThree);
        assertThat(s.y.take(s.y.weighing(s.name, 1, 5))).isPositive();
    }

    @Check
    default void aGrantDoesNotExtendAClaim(Fixture s) throws InterruptedException {
        Claim held = s.x.exclusive(s.name);
        s.x.take(held);
        // A client of its own, since a store may keep one lease for all of a client's claims.
        BareClient waiter = s.openBare(LONG_LEASE);
        waiter.queue(waiter.exclusive(s.name));
        Thread.sleep(MOMENT.toMillis());
        Duration left = s.x.inspect(s.name).get(1).leaseLeft();

        s.x.release(held);

        assertThat(s.x.inspect(s.name).get(0).leaseLeft()).isLessThanOrEqualTo(left);
    }

    @Check
    default void aWaitingClaimCannotBeRevoked(Fixture s) {
        Claim waiter = s.y.exclusive(s.name);
        s.x.take(s.x.exclusive(s.name));
        s.y.queue(waiter);

        assertThat(join(s.x.store.revoke(s.name, waiter.id()))).isFalse();

        assertThat(s.y.renew(waiter)).isInstanceOf(Answer.Waiting.class);
    }

    @Check
    @Check.Lengthy
    default void aRenewalDropsAllThatHasExpiredAheadOfIt(Fixture s) {
        BareClient mortal = s.openBare(LEASE);
        Claim survivor = s.x.exclusive(s.name);
        Stream.generate(() -> mortal.store.claim(mortal.exclusive(s.name), true))
                .limit(10)
                .toList()
                .forEach(Await::join);
        assertThat(s.x.queue(survivor).recheck()).isLessThan(LEASE.plusSeconds(3));
        mortal.close();

        eventually(() -> assertThat(s.x.claimsOn(s.name)).containsExactly(survivor));

        assertThat(as(Answer.Granted.class, s.x.renew(survivor)).trust()).isPositive();
    }

    @Check
    @Check.Lengthy
    default void aLateRenewalDoesNotGiveAWaiterItsPlaceBack(Fixture s) throws InterruptedException {
        BareClient late = s.openBare(LEASE);
        Claim claim = late.exclusive(s.name);
        s.x.take(s.x.exclusive(s.name));
        s.x.queue(s.x.exclusive(s.name));
        late.queue(claim);

        late.renewJustTooLate(claim);
    }

    @Check
    default void aListingKeepsEachQueueTogetherAndInOrder(Fixture s) {
        List<List<Claim>> queues = s.names(12).stream()
                .map(name -> List.of(s.x.exclusive(name), s.x.shared(name), s.x.exclusive(name)))
                .toList();
        queues.stream()
                .flatMap(List::stream)
                .map(claim -> s.x.store.claim(claim, true))
                .toList()
                .forEach(Await::join);

        List<List<Claim>> pages = BareClient.<StoredClaim>pages(cursor -> s.y.store.list(s.name, cursor)).stream()
                .map(page -> page.stream().map(StoredClaim::claim).toList())
                .toList();

        assertThat(pages.stream().flatMap(List::stream)).hasSize(36);
        for (List<Claim> queue : queues) {
            assertThat(pages).anySatisfy(page -> assertThat(page).containsSequence(queue));
        }
    }
}
