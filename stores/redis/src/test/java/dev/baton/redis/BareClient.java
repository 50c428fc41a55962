package dev.baton.redis;

import dev.baton.testkit.BareStore;
import java.time.Duration;

/** A bare store on Redis. Its usual lease outlasts any test. */
final class BareClient extends BareStore {
    BareClient(String uri) {
        this(uri, Duration.ofMinutes(10));
    }

    BareClient(String uri, Duration lease) {
        super(new RedisStoreProvider().at(uri), "default", lease, RedisTestBase.LONG_WAIT);
    }
}
