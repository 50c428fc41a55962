package dev.baton.compare.sale;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/**
 * One sale of a new product, with a fifth more orders than units. Each buyer orders one unit at a time, and after a 503
 * or no answer sends the same order to the next instance.
 */
public final class SaleRun {
    private static final int WAREHOUSES = 4;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final AtomicInteger sent = new AtomicInteger();
    private final AtomicInteger answered = new AtomicInteger();
    private final List<ShopClient> instances;
    private final String product;
    private final int stock;
    private final int buyers;
    private volatile boolean abandoned;

    private SaleRun(List<ShopClient> instances, String product, int stock, int buyers) {
        this.instances = instances;
        this.product = product;
        this.stock = stock;
        this.buyers = buyers;
    }

    /** Puts the product on sale, through the first instance. */
    public static SaleRun prepare(List<ShopClient> instances, String product, int stock, int buyers) {
        for (int i = 0; i < WAREHOUSES; i++) {
            instances.get(0).setStock(product, "w" + (i + 1), (stock + i) / WAREHOUSES);
        }
        return new SaleRun(instances, product, stock, buyers);
    }

    public int orders() {
        return stock + (stock + 4) / 5;
    }

    /** Runs the sale, and audits it through the first instance. {@code progress} is told of each answer. */
    public Outcome run(IntConsumer progress) throws InterruptedException {
        List<Answer> answers = new ArrayList<>();
        Callable<List<Answer>> buyer = () -> keepBuying(progress);
        ExecutorService threads = Executors.newFixedThreadPool(buyers);
        try {
            for (Future<List<Answer>> done : threads.invokeAll(Collections.nCopies(buyers, buyer))) {
                answers.addAll(done.get());
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException("A buyer failed: " + e.getCause(), e);
        } finally {
            threads.shutdownNow();
        }
        ShopClient first = instances.get(0);
        return Outcome.of(Audit.of(stock, answers, first.ledger(product), first.stock(product)), answers);
    }

    private List<Answer> keepBuying(IntConsumer progress) throws InterruptedException {
        List<Answer> answers = new ArrayList<>();
        for (int number = sent.getAndIncrement(); number < orders() && !abandoned; number = sent.getAndIncrement()) {
            answers.add(buy(number));
            progress.accept(answered.incrementAndGet());
        }
        return answers;
    }

    private Answer buy(int number) throws InterruptedException {
        String id = product + "-" + number;
        String order = ShopClient.order(id, product, 1);
        long sentAt = System.nanoTime();
        for (int retries = 0; ; retries++) {
            Answer.Kind kind = switch (send(instances.get((number + retries) % instances.size()), order)) {
                case 200, 201 -> Answer.Kind.ACCEPTED;
                case 409 -> Answer.Kind.SOLD_OUT;
                case 503 -> null;
                default -> Answer.Kind.ERROR;
            };
            long now = System.nanoTime();
            if (kind == null && (abandoned || now - sentAt > PATIENCE.toNanos())) {
                abandoned = true;
                kind = Answer.Kind.ERROR;
            }
            if (kind != null) {
                return new Answer(id, kind, sentAt, now, retries);
            }
            Thread.sleep(20);
        }
    }

    private static int send(ShopClient instance, String order) {
        try {
            return instance.send("POST", "/orders", order).status();
        } catch (UncheckedIOException noAnswer) {
            return 503;
        }
    }
}
