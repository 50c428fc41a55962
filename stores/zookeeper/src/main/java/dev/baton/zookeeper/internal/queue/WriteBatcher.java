package dev.baton.zookeeper.internal.queue;

import dev.baton.zookeeper.internal.client.Failures;
import dev.baton.zookeeper.internal.queue.OwnLease.Extension;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;

/**
 * Combines the writes that arrive while others are in flight into one transaction, because a server's work depends more
 * on the number of requests than on their size. A single write is sent at once.
 *
 * <p>Claims in one transaction share their grant number, so a batch must not create two claims of one name.
 */
final class WriteBatcher {
    /** This many claims fit one request, even with the longest names and labels. */
    private static final int MAX_PARTS = 64;

    private static final int MAX_IN_FLIGHT = 2;

    private record Part(List<Op> ops, CompletableFuture<Extension> result) {}

    private final OwnLease lease;
    private final Deque<Part> waiting = new ArrayDeque<>();
    private int inFlight;

    WriteBatcher(OwnLease lease) {
        this.lease = lease;
    }

    CompletableFuture<Extension> add(List<Op> ops) {
        Part part = new Part(ops, new CompletableFuture<>());
        waiting.add(part);
        sendWaiting();
        return part.result();
    }

    /** A full batch has nothing to gain by waiting. */
    private void sendWaiting() {
        while (waiting.size() >= (inFlight < MAX_IN_FLIGHT ? 1 : MAX_PARTS)) {
            List<Part> batch = new ArrayList<>();
            while (batch.size() < MAX_PARTS && !waiting.isEmpty()) {
                batch.add(waiting.remove());
            }
            send(batch);
        }
    }

    private void send(List<Part> batch) {
        List<Op> ops = new ArrayList<>();
        batch.forEach(part -> ops.addAll(part.ops()));
        inFlight++;
        lease.write(ops).whenComplete((extension, failure) -> {
            inFlight--;
            if (failure == null) {
                distribute(extension, batch);
            } else if (batch.size() > 1
                    && Failures.is(failure, Code.NODEEXISTS, Code.NONODE, Code.NOTEMPTY, Code.NOAUTH)) {
                // Nothing was applied, and only some of the parts caused the failure.
                batch.forEach(part -> send(List.of(part)));
            } else {
                batch.forEach(part -> part.result().completeExceptionally(failure));
            }
            sendWaiting();
        });
    }

    private static void distribute(Extension whole, List<Part> batch) {
        int from = 0;
        for (Part part : batch) {
            int to = from + part.ops().size();
            List<OpResult> results = whole.results().subList(from, to);
            part.result().complete(new Extension(whole.sent(), whole.trust(), whole.zxid(), results));
            from = to;
        }
    }
}
