package dev.baton.shop.strategy;

import dev.baton.shop.inventory.Database;
import dev.baton.shop.inventory.SqlInventory;
import dev.baton.shop.model.Change;
import dev.baton.shop.model.Refusal;
import dev.baton.shop.model.Sale;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/**
 * Sells to all who arrived during the last transaction in the next one, so that they share a row lock and a commit.
 * Nobody waits for a batch to fill, and nobody is answered before the commit.
 */
@Lazy
@Component("strategy:sql-batched")
class SqlBatched implements Strategy, AutoCloseable {
    private static final int MAX_BATCH = 200;

    private record Request(Sale sale, CompletableFuture<Boolean> answer) {}

    // Each entry has a request thread waiting for it, so the web server's pool bounds this queue.
    private final BlockingQueue<Request> queue = new LinkedBlockingQueue<>();
    private final ExecutorService writer = Executors.newSingleThreadExecutor();
    private final Database database;
    private final SqlInventory inventory;

    SqlBatched(Database database, SqlInventory inventory) {
        this.database = database;
        this.inventory = inventory;
    }

    @Override
    public void apply(Change change) {
        if (!(change instanceof Sale sale)) {
            database.inTransaction(() -> inventory.write(change, inventory.lockRows(change.products())));
            return;
        }
        Request request = new Request(sale, new CompletableFuture<>());
        queue.add(request);
        writer.execute(this::serveQueue);
        try {
            request.answer().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void serveQueue() {
        List<Request> batch = new ArrayList<>();
        if (queue.drainTo(batch, MAX_BATCH) == 0) {
            return;
        }
        List<Sale> sales = batch.stream().map(Request::sale).toList();
        Set<String> products = new HashSet<>();
        sales.forEach(sale -> products.addAll(sale.products()));
        try {
            // A refusal waits for the commit too, because its reason may be a sale in this batch.
            List<Optional<Refusal>> refusals =
                    database.getInTransaction(() -> SaleBatch.sell(inventory, inventory.lockRows(products), sales));
            for (int i = 0; i < batch.size(); i++) {
                CompletableFuture<Boolean> answer = batch.get(i).answer();
                refusals.get(i).ifPresentOrElse(answer::completeExceptionally, () -> answer.complete(true));
            }
        } catch (Throwable e) {
            batch.forEach(request -> request.answer().completeExceptionally(e));
        }
    }

    @Override
    public void close() {
        writer.shutdown();
    }
}
