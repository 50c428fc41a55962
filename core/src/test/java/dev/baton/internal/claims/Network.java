package dev.baton.internal.claims;

import dev.baton.StoreUnavailableException;
import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoreListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The network between one {@link Client} and the store. Each message can be delayed, dropped or turned into an error. */
final class Network extends ClaimsOnlyStore implements StoreListener {
    static final long DROP = -1;
    static final long FAIL = -2;
    static final long HOP = 500_000;

    enum Message {
        REQUEST,
        REPLY,
        NOTIFICATION
    }

    /** Gives each message its delay in nanoseconds, or {@link #DROP} or {@link #FAIL}. */
    ToLongFunction<Message> fate = message -> HOP;

    /** Lets a test change the answers to renewals. */
    Function<Answer, Answer> renewalAnswers = answer -> answer;

    /** If set, every new claim fails with this. */
    RuntimeException refusal;

    /** Has one entry for each round trip. */
    final List<String> calls = new ArrayList<>();

    private final World world;
    private final Client client;
    private final StoreListener listener;
    private final StoreContext context;

    Network(World world, Client client, StoreListener listener, Duration lease) {
        this.world = world;
        this.client = client;
        this.listener = listener;
        this.context = new StoreContext("default", "client", lease, Client.TIMEOUT, false, this);
    }

    @Override
    public CompletableFuture<Answer> claim(Claim claim, boolean mayQueue) {
        if (refusal != null) {
            return CompletableFuture.failedFuture(refusal);
        }
        return send("claim", () -> world.store.claim(claim, mayQueue, context));
    }

    @Override
    public CompletableFuture<Void> release(Claim claim) {
        return send("release", () -> world.store.release(claim));
    }

    @Override
    public List<CompletableFuture<Answer>> renew(List<Claim> claims) {
        CompletableFuture<List<Answer>> batch = send(
                "renew",
                () -> claims.stream()
                        .map(world.store::renew)
                        .map(renewalAnswers)
                        .toList());
        return IntStream.range(0, claims.size())
                .mapToObj(i -> batch.thenApply(answers -> answers.get(i)))
                .toList();
    }

    private <T> CompletableFuture<T> send(String call, Supplier<T> operation) {
        calls.add(call);
        CompletableFuture<T> reply = new CompletableFuture<>();
        Runnable failure = () -> reply.completeExceptionally(new StoreUnavailableException("The connection was reset"));
        long delay = fate.applyAsLong(Message.REQUEST);
        if (delay == FAIL) {
            client.schedule(HOP, failure);
        } else if (delay != DROP) {
            world.after(delay, () -> {
                T result = operation.get();
                toClient(Message.REPLY, () -> reply.complete(result), failure);
            });
        }
        return reply;
    }

    private void toClient(Message message, Runnable delivery, Runnable failure) {
        long delay = fate.applyAsLong(message);
        if (delay != DROP) {
            client.schedule(delay == FAIL ? HOP : delay, delay == FAIL ? failure : delivery);
        }
    }

    @Override
    public void granted(String claimId, long grant, String term, int waiting) {
        toClient(Message.NOTIFICATION, () -> listener.granted(claimId, grant, term, waiting), () -> {});
    }

    @Override
    public void wake(String claimId) {
        toClient(Message.NOTIFICATION, () -> listener.wake(claimId), () -> {});
    }

    @Override
    public void wakeAll() {
        toClient(Message.NOTIFICATION, listener::wakeAll, () -> {});
    }
}
