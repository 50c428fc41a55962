package dev.baton.examples;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.baton.Batcher;
import dev.baton.Baton;
import dev.baton.Candidacy;
import dev.baton.Cooldown;
import dev.baton.DistributedLatch;
import dev.baton.DistributedReadWriteLock;
import dev.baton.Hold;
import dev.baton.JobResult;
import dev.baton.ResizableSemaphore;
import java.time.Instant;
import java.util.function.Consumer;

/** One short example for each primitive. Where an application would do its work, they write a line to {@code log}. */
final class Primitives {
    private final Baton baton;
    private final Consumer<String> log;

    Primitives(Baton baton, Consumer<String> log) {
        this.baton = baton;
        this.log = log;
    }

    void fairLock() throws InterruptedException {
        long ticket = baton.fairLock("box-office").call(ofSeconds(30), Hold::token);
        log.accept("served in turn, with ticket " + ticket);
    }

    void readWriteLock() throws InterruptedException {
        DistributedReadWriteLock prices = baton.readWriteLock("prices");
        Hold reading;
        try (Hold writing = prices.writeLock().acquire(ofSeconds(5))) {
            log.accept("rewriting the prices with token " + writing.token());
            reading = prices.readLock().acquire(ofSeconds(5)); // No other writer can get in between.
        }
        try (reading) {
            log.accept("reading them beside other readers");
        }
    }

    void multiLock() throws InterruptedException {
        try (Hold both = baton.multiLock("account:9", "account:4").acquire(ofSeconds(5))) {
            log.accept("paying from the account with token " + both.token("account:9"));
        }
    }

    void semaphore() throws InterruptedException {
        try (Hold permits = baton.semaphore("exports", 3).acquire(2, ofMinutes(1))) {
            log.accept("exporting on two of three lanes while valid: " + permits.isValid());
        }
    }

    void resizableSemaphore() throws InterruptedException {
        ResizableSemaphore calls = baton.resizableSemaphore("partner-api", 10);
        try (Hold permit = calls.acquire(1, ofMinutes(1))) {
            calls.setCapacity(4); // Any process may do this, at any time.
            log.accept("calling the partner, with a capacity of " + calls.capacity());
        }
    }

    void batcher(String orderId) throws InterruptedException {
        Batcher<String, String> sales = baton.batcher((name, hold, orders) -> {
            log.accept("selling to " + orders.size() + " buyers in one transaction");
            return orders.stream().map(order -> "receipt for " + order).toList();
        });
        log.accept(sales.call("stock:1001", orderId, ofSeconds(5)));
    }

    void cooldown(String orderId) {
        Cooldown submit = baton.cooldown("submit:" + orderId, ofSeconds(5));
        if (!submit.tryStart()) {
            log.accept("already submitted; try again in " + submit.retryAfter().toSeconds() + " s");
            return;
        }
        try {
            log.accept("submitting");
        } catch (RuntimeException e) {
            submit.reset(); // Lets the user try again at once.
            throw e;
        }
    }

    void latch() throws InterruptedException {
        DistributedLatch imported = baton.latch("import:2030-01-31", 2);
        imported.countDown(); // Each worker does this, in its own process.
        imported.countDown();
        if (imported.await(ofMinutes(10))) {
            log.accept("both parts are in");
        }
    }

    Candidacy election() {
        return baton.election("dispatcher")
                .stand(term -> log.accept("leading with token " + term.token()), () -> log.accept("no longer leading"));
    }

    void job(Instant scheduledFor) {
        baton.job("invoices").runOnce(scheduledFor, () -> log.accept("sending the invoices"));
        baton.job("clean-up").runOncePer(ofHours(1), () -> log.accept("cleaning up"));
    }

    void jobResult(Instant scheduledFor) {
        JobResult result = baton.job("invoices").tryRun(scheduledFor, hold -> log.accept("sending the invoices"));
        if (!result.ran()) {
            log.accept("skipped because " + result.description());
        }
    }
}
