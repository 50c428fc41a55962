package dev.baton.jdbc;

import dev.baton.spi.Claim;
import dev.baton.spi.StoreFactory;
import dev.baton.testkit.BareStore;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A bare store that ends with its sandbox. */
final class Bare extends BareStore {
    Bare(Sandbox db, Duration lease) {
        this(db, new JdbcStoreProvider().at(db.url), lease);
    }

    Bare(Sandbox db, StoreFactory factory, Duration lease) {
        super(factory, "default", lease, Waits.LONGEST_WAIT.dividedBy(2));
        db.closeLater(this);
    }

    /** Queues this many claims at once. */
    List<Claim> queue(int claims, String name, int weight) {
        List<Claim> made = Stream.generate(() -> weighing(name, weight, Claim.LOCK_CAPACITY))
                .limit(claims)
                .toList();
        claimAll(made);
        return made;
    }
}
