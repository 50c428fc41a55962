package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONG_LEASE;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.since;
import static dev.baton.testkit.contract.BareClient.assertAnswer;
import static dev.baton.testkit.contract.BareClient.withWeightAndLabel;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoredClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The rules of {@link dev.baton.spi.Store} that also apply to a store without queues. */
interface ClaimSuite {

    @Check
    default void aClaimOnAFreeNameIsGrantedAndKeepsItsGrantNumber(Fixture test) {
        Claim claim = test.storeA.exclusive(test.name);

        Answer.Granted granted = assertAnswer(Answer.Granted.class, join(test.storeA.store.claim(claim, false)));

        assertThat(granted.grant()).isStrictlyBetween(0L, 1L << 53);
        assertThat(granted.trust()).isPositive().isLessThanOrEqualTo(LONG_LEASE);
        assertThat(test.storeA.renewGranted(claim)).isEqualTo(granted.grant());
        eventually(() -> assertThat(test.storeB.inspect(test.name))
                .singleElement()
                .satisfies(stored -> {
                    assertThat(stored.claim()).isEqualTo(claim);
                    assertThat(stored.grant()).isEqualTo(granted.grant());
                    assertThat(stored.revoked()).isFalse();
                    assertThat(stored.leaseLeft()).isPositive();
                    assertThat(stored.since()).isCloseTo(Instant.now(), within(60, SECONDS));
                    assertThat(stored.now()).isCloseTo(Instant.now(), within(60, SECONDS));
                }));
    }

    @Check
    default void aClaimThatMayNotQueueIsNotStored(Fixture test) {
        Claim held = test.storeA.exclusive(test.name);
        Claim refused = test.storeB.shared(test.name);
        test.storeA.claimGranted(held);

        assertThat(join(test.storeB.store.claim(refused, false))).isInstanceOf(Answer.Busy.class);

        eventually(() -> assertThat(test.storeB.claimsOn(test.name)).containsExactly(held));
        assertThat(test.storeB.renew(refused)).isInstanceOf(Answer.Gone.class);
    }

    @Check
    default void aRepeatedReleaseDoesNotAffectTheNextClaim(Fixture test) {
        Claim first = test.storeA.exclusive(test.name);
        Claim second = test.storeA.exclusive(test.name);
        long firstGrant = test.storeA.claimGranted(first);
        test.storeA.release(first);
        long secondGrant = test.storeA.claimGranted(second);

        test.storeA.release(first);
        test.storeA.release(test.storeA.exclusive(test.name));

        assertThat(test.storeA.renewGranted(second)).isEqualTo(secondGrant).isGreaterThan(firstGrant);
    }

    @Check
    default void aBatchOfRenewalsAnswersEachClaimAndRecreatesNoClaim(Fixture test) {
        List<Claim> claims = test.names(4).stream().map(test.storeA::exclusive).toList();
        test.storeA.claimGranted(claims.get(0));
        test.storeA.claimGranted(claims.get(1));
        test.storeA.release(claims.get(1));
        test.storeA.claimGranted(claims.get(3));

        assertThat(test.storeA.store.renew(claims).stream().map(Await::join))
                .hasExactlyElementsOfTypes(
                        Answer.Granted.class, Answer.Gone.class, Answer.Gone.class, Answer.Granted.class);

        assertThat(test.storeA.claimsOn(claims.get(1).name())).isEmpty();
        assertThat(test.storeA.claimsOn(claims.get(2).name())).isEmpty();
    }

    @Check
    default void aRenewalStoresAnyLabelAndALowerWeight(Fixture test) {
        String printable =
                IntStream.rangeClosed('!', '~').mapToObj(Character::toString).collect(Collectors.joining());
        Claim writer = test.storeA.exclusive(test.name);
        Claim reader = withWeightAndLabel(writer, 1, printable.repeat(50).substring(0, Claim.MAX_LABEL));
        long grant = test.storeA.claimGranted(writer);

        assertThat(test.storeA.renewGranted(reader)).isEqualTo(grant);
        eventually(() -> assertThat(test.storeB.claimsOn(test.name)).containsExactly(reader));

        test.storeA.renew(withWeightAndLabel(reader, writer.weight(), reader.label()));
        eventually(() -> assertThat(test.storeB.claimsOn(test.name)).containsExactly(reader));
    }

    @Check
    default void operationsOnOneNameTakeEffectInTheOrderOfTheCalls(Fixture test) {
        List<CompletableFuture<Answer>> answers = IntStream.range(0, 10)
                .mapToObj(i -> test.storeA.exclusive(test.name))
                .map(claim -> {
                    CompletableFuture<Answer> answer = test.storeA.store.claim(claim, false);
                    test.storeA.store.release(claim);
                    return answer;
                })
                .toList();

        assertThat(answers.stream().map(Await::join)).hasOnlyElementsOfType(Answer.Granted.class);
        eventually(() -> assertThat(test.storeA.inspect(test.name)).isEmpty());
    }

    @Check
    default void operationsWorkFromAnInterruptedThreadAndFromACallback(Fixture test) {
        Claim claim = test.storeA.exclusive(test.name);

        Thread.currentThread().interrupt();
        CompletableFuture<Answer> renewed = test.storeA
                .store
                .claim(claim, true)
                .thenCompose(granted -> test.storeA.store.renew(List.of(claim)).get(0));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(join(renewed)).isInstanceOf(Answer.Granted.class);
    }

    @Check
    default void aRevokedClaimStaysInTheQueueButIsNotRenewed(Fixture test) {
        Claim claim = test.storeA.exclusive(test.name);
        test.storeA.claimGranted(claim);

        assertThat(join(test.storeB.store.revoke(
                        test.name, test.storeA.exclusive(test.name).id())))
                .isFalse();
        assertThat(join(test.storeB.store.revoke(test.name, claim.id()))).isTrue();

        eventually(() -> assertThat(test.storeA.renew(claim)).isInstanceOf(Answer.Revoked.class));
        eventually(
                () -> assertThat(test.storeB.inspect(test.name)).singleElement().matches(StoredClaim::revoked));
        assertThat(join(test.storeB.store.claim(test.storeB.exclusive(test.name), false)))
                .isInstanceOf(Answer.Busy.class);
    }

    @Check
    @Check.Slow
    default void theClaimOfAClosedClientLastsForItsTrustTimeAndThenExpires(Fixture test) {
        BareClient expiring = test.openBare(LEASE);
        long requested = System.nanoTime();
        Answer.Granted granted =
                assertAnswer(Answer.Granted.class, join(expiring.store.claim(expiring.exclusive(test.name), true)));
        expiring.close();

        eventually(() -> {
            Answer successor = join(test.storeA.store.claim(test.storeA.exclusive(test.name), false));
            assertThat(assertAnswer(Answer.Granted.class, successor).grant()).isGreaterThan(granted.grant());
        });

        Duration margin = granted.trust().dividedBy(10);
        assertThat(since(requested)).isGreaterThan(granted.trust().minus(margin));
    }

    @Check
    @Check.Slow
    default void anExpiredClaimCannotBeRenewedEvenIfNobodyHasRemovedIt(Fixture test) throws InterruptedException {
        BareClient late = test.openBare(LEASE);
        Claim claim = late.exclusive(test.name);
        late.claimGranted(claim);

        late.assertLateRenewalFails(claim);
    }

    @Check
    default void theStoreReportsItsTime(Fixture test) {
        assertThat(join(test.storeA.store.time())).isCloseTo(Instant.now(), within(60, SECONDS));
    }
}
