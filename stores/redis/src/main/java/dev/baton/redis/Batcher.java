package dev.baton.redis;

import dev.baton.StoreException;
import dev.baton.redis.Topology.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends operations to their buckets. One that finds the connection idle leaves at once; those that arrive while it is
 * busy leave together, in one call for each bucket and one flush for each server.
 */
final class Batcher {

    /** What batches bring besides their answers. */
    interface Listener {
        /** The batch has granted or revoked claims of this client. */
        void news(String message);

        /** A bucket has begun a new term, so others may have too. */
        void newTerm();
    }

    private final Session session;
    private final Topology topology;
    private final Listener listener;
    private final Script script;
    private final List<Lane> lanes;
    private final List<String> channels;
    private final Queue<Operation<?>> inbox = new ConcurrentLinkedQueue<>();
    /** True if the I/O thread is sure to look at the inbox, so that callers need not wake it. */
    private final AtomicBoolean attended = new AtomicBoolean();

    Batcher(Session session, Topology topology, Listener listener) {
        Layout layout = topology.layout();
        this.session = session;
        this.topology = topology;
        this.listener = listener;
        this.script = new Script(session, layout);
        this.lanes = IntStream.range(0, layout.size()).mapToObj(Lane::new).toList();
        this.channels = IntStream.range(0, layout.size())
                .mapToObj(bucket -> layout.channel(bucket, session.context.clientId()))
                .toList();
    }

    /** Any thread may call this. */
    <T> CompletableFuture<T> submit(Operation<T> operation) {
        inbox.add(operation);
        if (session.isClosed()) {
            inbox.remove(operation);
            operation.result.completeExceptionally(Errors.closed());
        } else if (!attended.get() && attended.compareAndSet(false, true)) {
            session.execute(this::pump);
        }
        return operation.result;
    }

    /** Sends whatever can be sent. */
    void pump() {
        attended.set(false);
        for (Operation<?> operation = inbox.poll(); operation != null; operation = inbox.poll()) {
            lanes.get(operation.bucket).add(operation);
        }
        if (session.isClosed()) {
            lanes.forEach(lane -> lane.failAll(Errors.closed()));
            return;
        }
        List<Wire> written = new ArrayList<>();
        do {
            written.clear();
            for (Lane lane : lanes) {
                Wire wire = lane.canSend() ? sendBatch(lane) : null;
                if (wire != null) {
                    written.add(wire);
                }
            }
            written.forEach(Wire::flushBatches);
        } while (!written.isEmpty());
        if (lanes.size() == 1 && mustAwaitReply(lanes.get(0))) {
            attended.set(true);
        }
    }

    /** Tells whether nothing can leave before a batch's reply or failure, either of which runs {@link #pump} again. */
    private boolean mustAwaitReply(Lane lane) {
        Route route = lane.hasBatchInFlight() ? topology.route(lane.bucket) : null;
        Wire wire = route == null ? null : route.link().wire();
        return wire != null && !wire.hasRoom(false);
    }

    /** Returns the connection that now needs a flush, if the lane's next batch could be written. */
    private @Nullable Wire sendBatch(Lane lane) {
        Route route = confirmedRoute(lane);
        if (route == null) {
            StoreException trouble = topology.trouble();
            if (trouble != null) {
                lane.failAll(trouble);
            }
            topology.hurry(Topology.SEARCH_SPACING);
            return null;
        }
        Wire wire = route.link().wire();
        if (wire == null) {
            awaitConnection(lane, route.link());
            return null;
        } else if (!wire.hasRoom(lane.hasFullBatch())) {
            return null;
        }
        if (!session.context.lookOnly()) {
            wire.subscriptions.add(channels.get(lane.bucket), topology.layout());
        }
        new Call(lane, lane.takeBatch(), route, route.link(), wire).write(false);
        return wire;
    }

    /** Returns null if another server may have taken over and finished its pause, so that no answer could be trusted. */
    private @Nullable Route confirmedRoute(Lane lane) {
        Route route = topology.route(lane.bucket);
        return route != null && session.guard.coverNanos(System.nanoTime() - route.confirmedAt()) > 0 ? route : null;
    }

    private void awaitConnection(Lane lane, Link link) {
        if (!link.equals(lane.awaited)) {
            lane.awaited = link;
            link.open().whenComplete((wire, error) -> {
                if (link.equals(lane.awaited)) {
                    lane.awaited = null;
                    Route route = topology.route(lane.bucket);
                    if (error != null && route != null && route.link().equals(link)) {
                        lane.failAll(Errors.explain(link, error));
                    }
                }
                session.execute(this::pump);
            });
        }
    }

    /** Drops the work that could not be started in time. */
    void expire(long now) {
        pump();
        for (Lane lane : lanes) {
            lane.failCalledBefore(now - session.patience(), () -> {
                Route route = confirmedRoute(lane);
                return route == null ? Errors.noPrimary() : Errors.silent(route.link(), session.patience());
            });
        }
    }

    /** One batch on its way to one server, which is not its route's if the bucket is migrating. */
    private final class Call {
        private final Lane lane;
        private final List<Operation<?>> batch;
        private final Route route;
        private final Link link;
        private final Wire wire;

        Call(Lane lane, List<Operation<?>> batch, Route route, Link link, Wire wire) {
            this.lane = lane;
            this.batch = batch;
            this.route = route;
            this.link = link;
            this.wire = wire;
        }

        void write(boolean withSource) {
            if (!link.equals(route.link())) {
                wire.write(redis -> redis.asking());
            }
            wire.write(script.call(lane.bucket, topology.primaryUntil(route, link), batch, withSource))
                    .whenComplete((reply, error) -> {
                        if (error == null) {
                            answered(reply);
                        } else {
                            failed(error);
                            session.execute(Batcher.this::pump);
                        }
                    });
        }

        private void answered(List<Object> reply) {
            link.noteClock((Long) reply.get(0));
            lane.landed(batch);
            pump();
            String term = (String) reply.get(1);
            if (!term.isEmpty() && !term.equals(lane.term)) {
                if (!lane.term.isEmpty()) {
                    listener.newTerm();
                }
                lane.term = term;
            }
            Operation.Origin origin = new Operation.Origin(term, route, wire.subscriptions.work());
            for (int i = 0; i < batch.size(); i++) {
                if (reply.get(3 + i) instanceof String error) {
                    batch.get(i).result.completeExceptionally(Errors.explainReply(link, error));
                } else {
                    batch.get(i).answer(reply.get(3 + i), origin);
                }
            }
            if (reply.get(2) instanceof String news && !news.isEmpty()) {
                listener.news(news);
            }
        }

        private void failed(Throwable error) {
            String reply = Errors.reply(error);
            if (reply.startsWith("NOSCRIPT")) {
                write(true);
                wire.flushBatches();
            } else if (topology.layout().isSharded() && (reply.startsWith("MOVED ") || reply.startsWith("ASK "))) {
                redirect(reply.startsWith("ASK ") ? topology.named(reply.substring(reply.lastIndexOf(' ') + 1)) : null);
            } else {
                StoreException failure = Errors.explain(link, error);
                fail(failure);
                if (reply.contains("READONLY") && wire.equals(link.wire())) {
                    link.drop(failure);
                }
            }
        }

        private void redirect(@Nullable Link importer) {
            if (importer == null) {
                lane.putBack(batch);
                topology.forget(lane.bucket);
                return;
            }
            importer.open().whenComplete((other, error) -> {
                if (error == null) {
                    new Call(lane, batch, route, importer, other).write(false);
                    other.flushBatches();
                } else {
                    fail(Errors.explain(importer, error));
                }
            });
        }

        private void fail(StoreException failure) {
            lane.landed(batch);
            batch.forEach(operation -> operation.result.completeExceptionally(failure));
        }
    }
}
