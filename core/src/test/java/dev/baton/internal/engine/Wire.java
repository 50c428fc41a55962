package dev.baton.internal.engine;

import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.spi.Answer;
import dev.baton.spi.Cells;
import dev.baton.spi.Claim;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreListener;
import dev.baton.spi.StoredClaim;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The network between one {@link Client} and the store: each message can be delayed, dropped or turned into an error. */
final class Wire implements Store {
    static final long DROP = -1;
    static final long FAIL = -2;
    static final long HOP = 500_000;

    enum Message {
        REQUEST,
        REPLY,
        NOTIFICATION
    }

    /** Gives each message its delay in nanoseconds, or {@link #DROP} or {@link #FAIL}. */
    Function<Message, Long> fate = message -> HOP;

    /** One entry for each round trip. */
    final List<String> calls = new ArrayList<>();

    private final World world;
    private final Client client;
    private Store store;

    Wire(World world, Client client) {
        this.world = world;
        this.client = client;
    }

    Store open(StoreContext context) {
        StoreListener engine = context.listener();
        StoreListener delayed = new StoreListener() {
            @Override
            public void granted(String claimId, long grant, String term, int waiting) {
                toClient(Message.NOTIFICATION, () -> engine.granted(claimId, grant, term, waiting), () -> {});
            }

            @Override
            public void wake(String claimId) {
                toClient(Message.NOTIFICATION, () -> engine.wake(claimId), () -> {});
            }

            @Override
            public void wakeAll() {
                toClient(Message.NOTIFICATION, engine::wakeAll, () -> {});
            }
        };
        store = world.server.open(new StoreContext(
                context.namespace(), context.clientId(), context.lease(), context.requestTimeout(), false, delayed));
        return this;
    }

    /** The store as it really is, with no network in between. */
    Store direct() {
        return store;
    }

    private void toClient(Message message, Runnable delivery, Runnable failure) {
        long delay = fate.apply(message);
        if (delay != DROP) {
            client.schedule(delay == FAIL ? HOP : delay, delay == FAIL ? failure : delivery);
        }
    }

    private <T> CompletableFuture<T> send(String call, Supplier<CompletableFuture<T>> operation) {
        calls.add(call);
        CompletableFuture<T> reply = new CompletableFuture<>();
        Runnable failure = () -> reply.completeExceptionally(new StoreUnavailableException("The connection was reset"));
        long delay = fate.apply(Message.REQUEST);
        if (delay == FAIL) {
            client.schedule(HOP, failure);
        } else if (delay != DROP) {
            world.after(delay, () -> {
                T result = operation.get().join();
                toClient(Message.REPLY, () -> reply.complete(result), failure);
            });
        }
        return reply;
    }

    @Override
    public CompletableFuture<Answer> claim(Claim claim, boolean queue) {
        return send("claim", () -> store.claim(claim, queue));
    }

    @Override
    public List<CompletableFuture<Answer>> renew(List<Claim> claims) {
        CompletableFuture<List<CompletableFuture<Answer>>> batch =
                send("renew", () -> CompletableFuture.completedFuture(store.renew(claims)));
        List<CompletableFuture<Answer>> replies = new ArrayList<>();
        for (int i = 0; i < claims.size(); i++) {
            int index = i;
            replies.add(batch.thenCompose(answers -> answers.get(index)));
        }
        return replies;
    }

    @Override
    public CompletableFuture<Void> release(Claim claim) {
        return send("release", () -> store.release(claim));
    }

    @Override
    public CompletableFuture<Boolean> revoke(String name, String claimId) {
        return store.revoke(name, claimId);
    }

    @Override
    public CompletableFuture<List<StoredClaim>> inspect(String name) {
        return store.inspect(name);
    }

    @Override
    public CompletableFuture<Page<StoredClaim>> list(String prefix, String cursor) {
        return store.list(prefix, cursor);
    }

    @Override
    public CompletableFuture<Instant> time() {
        return store.time();
    }

    @Override
    public CompletableFuture<List<Finding>> diagnose() {
        return store.diagnose();
    }

    @Override
    public Optional<Cells> cells() {
        return store.cells();
    }

    @Override
    public void close() {
        store.close();
    }
}
