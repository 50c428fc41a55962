package dev.baton.testkit.contract;

import static dev.baton.testkit.contract.Await.LEASE;
import static dev.baton.testkit.contract.Await.LONG_LEASE;
import static dev.baton.testkit.contract.Await.eventually;
import static dev.baton.testkit.contract.Await.join;
import static dev.baton.testkit.contract.Await.since;
import static dev.baton.testkit.contract.BareClient.as;
import static dev.baton.testkit.contract.BareClient.changed;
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

/** The rules of {@link dev.baton.spi.Store} that need no queue. */
interface ClaimSuite {

    @Check
    default void aClaimOnAFreeNameIsGrantedAndKeepsItsGrantNumber(Fixture s) {
        Claim claim = s.x.exclusive(s.name);

        Answer.Granted granted = as(Answer.Granted.class, join(s.x.store.claim(claim, false)));

        assertThat(granted.grant()).isStrictlyBetween(0L, 1L << 53);
        assertThat(granted.trust()).isPositive().isLessThanOrEqualTo(LONG_LEASE);
        assertThat(s.x.grantOf(claim)).isEqualTo(granted.grant());
        eventually(() -> assertThat(s.y.inspect(s.name)).singleElement().satisfies(stored -> {
            assertThat(stored.claim()).isEqualTo(claim);
            assertThat(stored.grant()).isEqualTo(granted.grant());
            assertThat(stored.revoked()).isFalse();
            assertThat(stored.leaseLeft()).isPositive();
            assertThat(stored.since()).isCloseTo(Instant.now(), within(60, SECONDS));
            assertThat(stored.now()).isCloseTo(Instant.now(), within(60, SECONDS));
        }));
    }

    @Check
    default void aClaimThatMayNotQueueIsNotStored(Fixture s) {
        Claim held = s.x.exclusive(s.name);
        Claim refused = s.y.shared(s.name);
        s.x.take(held);

        assertThat(join(s.y.store.claim(refused, false))).isInstanceOf(Answer.Busy.class);

        eventually(() -> assertThat(s.y.claimsOn(s.name)).containsExactly(held));
        assertThat(s.y.renew(refused)).isInstanceOf(Answer.Gone.class);
    }

    @Check
    default void aRepeatedReleaseLeavesTheSuccessorAlone(Fixture s) {
        Claim first = s.x.exclusive(s.name);
        Claim second = s.x.exclusive(s.name);
        long firstGrant = s.x.take(first);
        s.x.release(first);
        long secondGrant = s.x.take(second);

        s.x.release(first);
        s.x.release(s.x.exclusive(s.name));

        assertThat(s.x.grantOf(second)).isEqualTo(secondGrant).isGreaterThan(firstGrant);
    }

    @Check
    default void aBatchOfRenewalsIsAnsweredClaimByClaimAndRecreatesNone(Fixture s) {
        List<Claim> claims = s.names(4).stream().map(s.x::exclusive).toList();
        s.x.take(claims.get(0));
        s.x.take(claims.get(1));
        s.x.release(claims.get(1));
        s.x.take(claims.get(3));

        assertThat(s.x.store.renew(claims).stream().map(Await::join))
                .hasExactlyElementsOfTypes(
                        Answer.Granted.class, Answer.Gone.class, Answer.Gone.class, Answer.Granted.class);

        assertThat(s.x.claimsOn(claims.get(1).name())).isEmpty();
        assertThat(s.x.claimsOn(claims.get(2).name())).isEmpty();
    }

    @Check
    default void aRenewalStoresAnyLabelAndALowerWeight(Fixture s) {
        String printable =
                IntStream.rangeClosed('!', '~').mapToObj(Character::toString).collect(Collectors.joining());
        Claim writer = s.x.exclusive(s.name);
        Claim reader = changed(writer, 1, printable.repeat(50).substring(0, Claim.MAX_LABEL));
        long grant = s.x.take(writer);

        assertThat(s.x.grantOf(reader)).isEqualTo(grant);
        eventually(() -> assertThat(s.y.claimsOn(s.name)).containsExactly(reader));

        s.x.renew(changed(reader, writer.weight(), reader.label()));
        eventually(() -> assertThat(s.y.claimsOn(s.name)).containsExactly(reader));
    }

    @Check
    default void operationsOnOneNameTakeEffectInTheOrderOfTheCalls(Fixture s) {
        List<CompletableFuture<Answer>> answers = IntStream.range(0, 10)
                .mapToObj(i -> s.x.exclusive(s.name))
                .map(claim -> {
                    CompletableFuture<Answer> answer = s.x.store.claim(claim, false);
                    s.x.store.release(claim);
                    return answer;
                })
                .toList();

        assertThat(answers.stream().map(Await::join)).hasOnlyElementsOfType(Answer.Granted.class);
        eventually(() -> assertThat(s.x.inspect(s.name)).isEmpty());
    }

    @Check
    default void operationsWorkFromAnInterruptedThreadAndFromACompletion(Fixture s) {
        Claim claim = s.x.exclusive(s.name);

        Thread.currentThread().interrupt();
        CompletableFuture<Answer> renewed = s.x.store
                .claim(claim, true)
                .thenCompose(granted -> s.x.store.renew(List.of(claim)).get(0));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(join(renewed)).isInstanceOf(Answer.Granted.class);
    }

    @Check
    default void aRevokedClaimStaysInPlaceButIsNotExtended(Fixture s) {
        Claim claim = s.x.exclusive(s.name);
        s.x.take(claim);

        assertThat(join(s.y.store.revoke(s.name, s.x.exclusive(s.name).id()))).isFalse();
        assertThat(join(s.y.store.revoke(s.name, claim.id()))).isTrue();

        eventually(() -> assertThat(s.x.renew(claim)).isInstanceOf(Answer.Revoked.class));
        eventually(() -> assertThat(s.y.inspect(s.name)).singleElement().matches(StoredClaim::revoked));
        assertThat(join(s.y.store.claim(s.y.exclusive(s.name), false))).isInstanceOf(Answer.Busy.class);
    }

    @Check
    @Check.Lengthy
    default void aClosedClientsClaimLastsAsLongAsItWasTrustedAndThenExpires(Fixture s) {
        BareClient mortal = s.openBare(LEASE);
        long asked = System.nanoTime();
        Answer.Granted granted = as(Answer.Granted.class, join(mortal.store.claim(mortal.exclusive(s.name), true)));
        mortal.close();

        eventually(() -> {
            Answer successor = join(s.x.store.claim(s.x.exclusive(s.name), false));
            assertThat(as(Answer.Granted.class, successor).grant()).isGreaterThan(granted.grant());
        });

        Duration margin = granted.trust().dividedBy(10);
        assertThat(since(asked)).isGreaterThan(granted.trust().minus(margin));
    }

    @Check
    @Check.Lengthy
    default void aLateRenewalDoesNotReviveAClaimThatNobodyHasRemoved(Fixture s) throws InterruptedException {
        BareClient late = s.openBare(LEASE);
        Claim claim = late.exclusive(s.name);
        late.take(claim);

        late.renewJustTooLate(claim);
    }

    @Check
    default void theStoreTellsItsTime(Fixture s) {
        assertThat(join(s.x.store.time())).isCloseTo(Instant.now(), within(60, SECONDS));
    }
}
