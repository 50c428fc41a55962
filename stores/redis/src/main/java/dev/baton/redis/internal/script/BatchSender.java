package dev.baton.redis.internal.script;

import dev.baton.StoreException;
import dev.baton.redis.internal.connection.Connection;
import dev.baton.redis.internal.connection.Endpoint;
import dev.baton.redis.internal.connection.Errors;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.connection.Reply;
import dev.baton.redis.internal.topology.Topology;
import dev.baton.redis.internal.topology.Topology.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Sends operations to their buckets. An operation that finds the connection idle is sent at once. Those that arrive while
 * it is busy are sent together, with one call of the script for each bucket and one flush for each server.
 */
public final class BatchSender {
    /** Fewer callers than this gain nothing by sharing a batch. */
    private static final int FEW_CALLERS = 4;

    /** Receives what batches bring besides their answers, on the I/O thread. */
    public interface Listener {
        /** The batch has granted or revoked claims of this client. */
        void notification(String message);

        /** A bucket has begun a new term, so other buckets may have too. */
        void termChanged();
    }

    private final RedisRuntime runtime;
    private final Topology topology;
    private final Listener listener;
    private final Script script;
    private final List<BucketQueue> queues = new ArrayList<>();
    private final Queue<Operation> submitted = new ConcurrentLinkedQueue<>();
    /** True if the I/O thread is sure to run {@link #sendWaiting} soon, so that callers need not wake it. */
    private final AtomicBoolean sendIsDue = new AtomicBoolean();

    public BatchSender(RedisRuntime runtime, Topology topology, Listener listener) {
        this.runtime = runtime;
        this.topology = topology;
        this.listener = listener;
        this.script = new Script(runtime, topology.layout());
        for (int bucket = 0; bucket < topology.layout().size(); bucket++) {
            queues.add(new BucketQueue(bucket, topology.layout().channel(bucket, runtime.context.clientId())));
        }
    }

    /**
     * Calls a function of the script. Any thread may call this method.
     *
     * @param function as FILE.FUNCTION
     * @param arguments the field that it works on, a claim's field, and up to three more. Any of them may be empty
     */
    public CompletableFuture<Operation.Result> submit(int bucket, String function, String... arguments) {
        Operation operation = new Operation(bucket, function, arguments);
        submitted.add(operation);
        if (runtime.isClosed()) {
            submitted.remove(operation);
            operation.completeExceptionally(Errors.closed());
        } else if (!sendIsDue.get() && sendIsDue.compareAndSet(false, true)) {
            runtime.execute(this::sendWaiting);
        }
        return operation;
    }

    /** Sends all that can be sent now. */
    public void sendWaiting() {
        sendIsDue.set(false);
        for (Operation operation = submitted.poll(); operation != null; operation = submitted.poll()) {
            queues.get(operation.bucket).add(operation);
        }
        if (runtime.isClosed()) {
            queues.forEach(queue -> queue.failAll(Errors.closed()));
            return;
        }
        List<Connection> written = new ArrayList<>();
        do {
            written.clear();
            for (BucketQueue queue : queues) {
                Connection connection = queue.isEmpty() ? null : writeBatch(queue);
                if (connection != null) {
                    written.add(connection);
                }
            }
            written.forEach(Connection::flushBatches);
        } while (!written.isEmpty());
        if (queues.size() == 1 && mustWaitForReply(queues.get(0))) {
            sendIsDue.set(true);
        }
    }

    /** Tells whether nothing can be sent until a batch ends, which runs {@link #sendWaiting} again. */
    private boolean mustWaitForReply(BucketQueue queue) {
        Route route = queue.hasBatchInFlight() ? topology.route(queue.bucket) : null;
        Connection connection = route == null ? null : route.endpoint().connection();
        return connection != null && !connection.hasRoom(false);
    }

    /** Writes the queue's next batch if it can, and then returns the connection that needs a flush. */
    private @Nullable Connection writeBatch(BucketQueue queue) {
        Route route = confirmedRoute(queue);
        if (route == null) {
            Optional.ofNullable(topology.failure()).ifPresent(queue::failAll);
            topology.refresh(Topology.SEARCH_SPACING);
            return null;
        }
        Connection connection = route.endpoint().connection();
        if (connection == null) {
            connect(queue, route.endpoint());
            return null;
        }
        List<Operation> operations = connection.hasRoom(queue.hasFullBatch()) ? queue.takeBatch() : List.of();
        if (operations.isEmpty()) {
            return null;
        } else if (!runtime.context.lookOnly()) {
            connection.subscriptions.add(queue.channel, topology.layout().isSharded());
        }
        write(new Batch(queue, operations, route, route.endpoint(), connection), false);
        return connection;
    }

    /** Returns null if another server may have taken over and ended its pause, so that no answer could be trusted. */
    private @Nullable Route confirmedRoute(BucketQueue queue) {
        Route route = topology.route(queue.bucket);
        return route != null && runtime.guard.protection(System.nanoTime() - route.confirmedAt()) > 0 ? route : null;
    }

    private void connect(BucketQueue queue, Endpoint endpoint) {
        if (endpoint.equals(queue.connecting)) {
            return;
        }
        queue.connecting = endpoint;
        endpoint.open().whenComplete((connection, error) -> {
            if (endpoint.equals(queue.connecting)) {
                queue.connecting = null;
                Route route = topology.route(queue.bucket);
                if (error != null && route != null && route.endpoint().equals(endpoint)) {
                    queue.failAll(Errors.explain(endpoint, error));
                }
            }
            runtime.execute(this::sendWaiting);
        });
    }

    /** Fails the operations that could not be sent in time. */
    public void expire(long now) {
        sendWaiting();
        for (BucketQueue queue : queues) {
            queue.failCalledBefore(now - runtime.timeout(), () -> {
                Route route = confirmedRoute(queue);
                return route == null ? Errors.noPrimary() : Errors.silent(route.endpoint(), runtime.timeout());
            });
        }
    }

    /** A batch on its way to a server. While the bucket's slot is moving, that may not be the server of the route. */
    private record Batch(
            BucketQueue queue, List<Operation> operations, Route route, Endpoint server, Connection connection) {
        void fail(StoreException failure) {
            queue.batchEnded(operations);
            operations.forEach(operation -> operation.completeExceptionally(failure));
        }
    }

    private void write(Batch batch, boolean withSource) {
        if (!batch.server.equals(batch.route.endpoint())) {
            batch.connection.write(redis -> redis.asking());
        }
        long sentAt = System.nanoTime();
        batch.connection
                .write(script.call(
                        batch.queue.bucket,
                        batch.server.clock,
                        batch.route.confirmedAt(),
                        batch.operations,
                        withSource))
                .whenComplete((reply, error) -> {
                    if (error == null) {
                        batch.server.clock.note(Reply.of(reply).number(0), sentAt);
                        answered(batch, Reply.of(reply));
                    } else {
                        failed(batch, error);
                        runtime.execute(this::sendWaiting);
                    }
                });
    }

    /**
     * Callers that get an answer often send their next operation at once. If the next batch left before they ran, they would
     * split into two groups that take turns, and each batch would be half as large. So they get a chance to run first.
     */
    @SuppressWarnings("ThreadPriorityCheck") // Only the size of a batch depends on the yield.
    private void answered(Batch batch, Reply reply) {
        batch.queue.batchEnded(batch.operations);
        int callers = batch.operations.size() + submitted.size();
        if (callers < FEW_CALLERS || batch.queue.hasFullBatch()) {
            sendWaiting();
            deliver(batch, reply);
        } else {
            sendIsDue.set(true);
            deliver(batch, reply);
            Thread.yield();
            sendWaiting();
        }
    }

    private void deliver(Batch batch, Reply reply) {
        String term = reply.text(1);
        if (!term.isEmpty() && !term.equals(batch.queue.term)) {
            if (!batch.queue.term.isEmpty()) {
                listener.termChanged();
            }
            batch.queue.term = term;
        }
        boolean notifies = batch.connection.subscriptions.areAvailable();
        boolean jumped = batch.server.clock.hasJumped();
        for (int i = 0; i < batch.operations.size(); i++) {
            Operation operation = batch.operations.get(i);
            Object answer = reply.values().get(3 + i);
            if (answer instanceof String error) {
                operation.completeExceptionally(Errors.explainReply(batch.server, error));
            } else {
                operation.complete(
                        new Operation.Result(answer, operation.calledAt, term, batch.route, notifies, jumped));
            }
        }
        if (!reply.text(2).isEmpty()) {
            listener.notification(reply.text(2));
        }
    }

    private void failed(Batch batch, Throwable error) {
        String reply = Errors.reply(error);
        if (reply.startsWith("NOSCRIPT")) {
            write(batch, true);
            batch.connection.flushBatches();
        } else if (topology.layout().isSharded() && (reply.startsWith("MOVED ") || reply.startsWith("ASK "))) {
            redirect(
                    batch,
                    reply.startsWith("ASK ") ? topology.nodeAt(reply.substring(reply.lastIndexOf(' ') + 1)) : null);
        } else {
            StoreException failure = Errors.explain(batch.server, error);
            batch.fail(failure);
            if (reply.contains("READONLY") && batch.connection.equals(batch.server.connection())) {
                batch.server.drop(failure);
            }
        }
    }

    /** Sends a batch to the node that is importing its slot. Without one, the batch waits for a new route. */
    private void redirect(Batch batch, @Nullable Endpoint importer) {
        if (importer == null) {
            batch.queue.putBack(batch.operations);
            topology.forget(batch.queue.bucket);
            return;
        }
        importer.open().whenComplete((connection, error) -> {
            if (error == null) {
                write(new Batch(batch.queue, batch.operations, batch.route, importer, connection), false);
                connection.flushBatches();
            } else {
                batch.fail(Errors.explain(importer, error));
            }
        });
    }
}
