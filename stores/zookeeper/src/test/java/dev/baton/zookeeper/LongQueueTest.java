package dev.baton.zookeeper;

import static dev.baton.zookeeper.TestStore.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.zookeeper.internal.format.HeadHint;
import dev.baton.zookeeper.internal.format.Znode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;

/** A waiter finds out that many claims ahead of it have left without reading them all, and never overlooks a holder. */
class LongQueueTest extends OnEmbeddedServer {

    @Test
    void aHandOverReadsOnlyAFewOfTheClaimsThatWereAhead() {
        TestStore others = open();
        TestStore waiter = open();
        List<Claim> ahead = claim(others, 300, () -> others.exclusive("x"));
        Claim last = waiter.exclusive("x");
        waiter.claim(last);
        reads.set(0);

        ahead.forEach(others::release);

        eventually(() -> assertThat(waiter.notices).containsKey(last.id()));
        assertThat(reads).hasValueLessThan(30);
    }

    @Test
    void aWaiterThatGivesUpDoesNotMakeTheNextOneReadTheWholeQueue() {
        TestStore others = open();
        TestStore waiter = open();
        List<Claim> ahead = claim(others, 300, () -> others.exclusive("x"));
        Claim last = waiter.exclusive("x");
        waiter.claim(last);
        reads.set(0);

        others.release(ahead.get(299));

        assertThat(waiter.renew(last)).isInstanceOf(Answer.Waiting.class);
        assertThat(reads).hasValueLessThan(30);
    }

    @Test
    void theLaterWaitersOfAClientAreRenewedWithWhatIsLeftOfTheLastWrite() {
        TestStore client = open();
        List<Claim> claims = claim(client, 50, () -> client.exclusive("x"));
        Duration whole = ((Answer.Waiting) client.renew(claims.get(1))).trust();
        long zxid = server.getZxid();

        List<Duration> trusts = claims.subList(2, 50).stream()
                .map(claim -> ((Answer.Waiting) client.renew(claim)).trust())
                .toList();

        assertThat(server.getZxid() - zxid).isLessThan(10);
        assertThat(Collections.min(trusts)).isPositive().isLessThan(whole);
    }

    @Test
    void claimsThatLeaveWithoutAHintAreFoundToo() throws Exception {
        TestStore others = open();
        TestStore waiter = open();
        claim(others, 300, () -> others.exclusive("x"));
        Claim last = waiter.exclusive("x");
        waiter.claim(last);

        server.expire(sessionOf(others));

        eventually(() -> assertThat(waiter.notices).containsKey(last.id()));
    }

    private long sessionOf(TestStore client) {
        String id = Claim.clientOf(client.exclusive("any").id());
        return tree().getEphemerals().entrySet().stream()
                .filter(session -> session.getValue().stream().anyMatch(node -> node.contains(id)))
                .findAny()
                .orElseThrow()
                .getKey();
    }

    @Test
    void theHintsOfLaterReadersDoNotHideAnEarlierOne() {
        TestStore holder = open();
        Claim held = holder.shared("x");
        holder.claim(held);

        TestStore readers = open();
        TestStore writer = open();
        List<Claim> later = claim(readers, 40, () -> readers.shared("x"));
        Claim waiting = writer.exclusive("x");
        writer.claim(waiting);

        later.forEach(readers::release);

        assertThat(writer.renew(waiting)).isInstanceOf(Answer.Waiting.class);
        holder.release(held);
        eventually(() -> assertThat(writer.notices).containsKey(waiting.id()));
    }

    @Test
    void aHintAboutAnotherDirectoryIsIgnored() {
        String queue = layout.queue("x");
        Znode bucket = Znode.of(new HeadHint(queue, 7).bytes(1000), new Stat());

        assertThat(new HeadHint(queue, 7).positionIn(bucket)).isEqualTo(1000);
        assertThat(new HeadHint(queue, 8).positionIn(bucket)).isZero();
        assertThat(new HeadHint(layout.queue("y"), 7).positionIn(bucket)).isZero();
    }

    private static List<Claim> claim(TestStore client, int count, Supplier<Claim> next) {
        List<Claim> claims = Stream.generate(next).limit(count).toList();
        client.claimAll(claims);
        return claims;
    }
}
