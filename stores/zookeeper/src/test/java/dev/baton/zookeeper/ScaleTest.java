package dev.baton.zookeeper;

import static dev.baton.zookeeper.TestStore.eventually;
import static dev.baton.zookeeper.TestStore.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.DistributedLock;
import dev.baton.Hold;
import dev.baton.LimitExceededException;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.zookeeper.internal.format.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** These keep both the server and this JVM busy, which would upset the timing of other tests. */
@Isolated
class ScaleTest extends OnOneServer {

    @Test
    void oneClientKeepsTenThousandHoldsForThreeLeases() throws InterruptedException {
        Duration lease = Duration.ofSeconds(6);
        Baton baton = closeLater(Baton.builder()
                .store(uri)
                .lease(lease)
                .requestTimeout(Duration.ofSeconds(30))
                .connect());
        List<Hold> holds = new ArrayList<>();
        for (int from = 0; from < 10_000; from += 500) {
            IntStream.range(from, from + 500)
                    .mapToObj(i -> baton.lock("name " + i).acquireAsync(Duration.ofSeconds(30)))
                    .toList()
                    .forEach(hold -> holds.add(get(hold)));
        }
        long start = System.nanoTime();

        assertThat(baton.inspector().locks("name ").count()).isEqualTo(10_000);
        Thread.sleep(Math.max(
                0, lease.multipliedBy(3).minusNanos(System.nanoTime() - start).toMillis()));

        assertThat(holds).allMatch(Hold::isValid);
        ExecutorService closers = Executors.newFixedThreadPool(64);
        closeLater(closers::shutdown);
        holds.forEach(hold -> closers.execute(hold::close));
        eventually(() -> assertThat(queues()).isEmpty());
    }

    @Test
    void aMultiLockOfTenThousandNamesWorksAndOneBeyondTheSessionIsRefusedByName() {
        Baton baton = closeLater(Baton.builder()
                .store(uri)
                .lease(TestStore.LONG)
                .requestTimeout(Duration.ofSeconds(60))
                .connect());

        DistributedLock many = baton.multiLock(
                IntStream.range(0, 10_000).mapToObj(i -> "n" + i).toArray(String[]::new));
        DistributedLock more = baton.multiLock(
                IntStream.range(10_000, 16_000).mapToObj(i -> "n" + i).toArray(String[]::new));

        assertThat(many.tryLock()).isTrue();

        assertThatThrownBy(() -> more.acquire(Duration.ofHours(1)))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("claims per session");
        many.unlock();
    }

    @Test
    void theLongestQueueCanBeListedAndALongerOneIsRefused() {
        TestStore crowd = open();
        List<Claim> claims = Stream.generate(() -> crowd.exclusive("x"))
                .limit(Layout.MAX_CLAIMS)
                .toList();
        for (int from = 0; from < claims.size(); from += 1000) {
            crowd.claimAll(claims.subList(from, from + 1000));
        }

        assertThatThrownBy(() -> crowd.claim(crowd.exclusive("x"))).hasMessageContaining("claims per name");

        assertThat(open().attempt("x")).isInstanceOf(Answer.Busy.class);
        crowd.release(claims.get(0));
        assertThat(crowd.renew(claims.get(1))).isInstanceOf(Answer.Granted.class);
    }
}
