package dev.baton.redis;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StaleTokenException;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.time.Duration;

/** A process that takes a lock, and on a line of input writes through the fence. Its arguments are a URI and a lease. */
final class HolderProcess {
    private HolderProcess() {}

    public static void main(String[] args) throws InterruptedException, IOException {
        Baton baton =
                RedisTestBase.builder(args[0]).lease(Duration.parse(args[1])).connect();
        RedisFence fence = RedisFence.on(
                RedisClient.create(args[0].replaceFirst("\\?.*", "")).connect());
        Hold hold = baton.lock(RedisTestBase.NAME).acquire(RedisTestBase.LONG_WAIT);
        String stock = fence.get(hold, RedisTestBase.NAME);
        System.out.println("holding " + hold.token());
        System.in.read();
        try {
            fence.set(hold, RedisTestBase.NAME, String.valueOf(Integer.parseInt(stock) - 1));
            System.out.println("outcome: written");
        } catch (StaleTokenException e) {
            System.out.println("outcome: refused");
        }
    }
}
