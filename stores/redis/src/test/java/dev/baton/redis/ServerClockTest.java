package dev.baton.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.spi.Answer;
import dev.baton.testservers.redis.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** Servers whose time of day jumps, or differs from that of the server before them. */
@Execution(CONCURRENT)
class ServerClockTest extends RedisTestBase {
    private final RedisServer server = own(RedisServer.start());
    private final RewritingProxy proxy = own(new RewritingProxy(server, clockShiftedBy(0)));
    private final String uri = Uris.with(proxy.uri(), SHORT_GUARD);

    ServerClockTest() throws IOException {}

    private static UnaryOperator<String> clockShiftedBy(int seconds) {
        String shifted = "(function(time) return { time[1] + " + seconds + ", time[2] } end)($0)";
        return text -> text.replaceAll("(redis\\.)?call\\('TIME'\\)", shifted);
    }

    @Test
    void aJumpForwardExpiresNoHolderThatStillTrustsItsClaim() {
        BareClient successor = own(new BareClient(uri));
        long trustedUntil;
        try (BareClient holder = new BareClient(uri, Duration.ofSeconds(30))) {
            long askedAt = System.nanoTime();
            trustedUntil = askedAt
                    + ((Answer.Granted) holder.claim(holder.exclusive(NAME)))
                            .trust()
                            .toNanos();
        }

        proxy.rewrite = clockShiftedBy(3600);

        eventually(() -> assertThat(successor.attempt(NAME)).isInstanceOf(Answer.Granted.class));
        assertThat(System.nanoTime() - trustedUntil).isPositive();
    }

    @Test
    void aJumpForwardDoesNotEndThePause() {
        BareClient client = own(new BareClient(uri));
        long flushedAt = System.nanoTime();
        server.call("FLUSHALL");
        assertThat(client.attempt(NAME)).isInstanceOf(Answer.Paused.class);

        proxy.rewrite = clockShiftedBy(3600);

        eventually(() -> assertThat(client.attempt(NAME)).isInstanceOf(Answer.Granted.class));
        assertThat(Duration.ofNanos(System.nanoTime() - flushedAt)).isGreaterThan(Duration.ofSeconds(5));
    }

    @Test
    void tokensRiseOnAServerThatForgetsAndWhoseClockIsBehind() {
        Baton witness = connect(uri);
        Hold old = hold(witness, NAME);
        old.close();

        proxy.rewrite = clockShiftedBy(-3600);
        server.call("FLUSHALL");

        join(succeed(old, connect(uri), NAME));
    }
}
