package dev.baton.zookeeper.internal.queue;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.StoreUnavailableException;
import dev.baton.zookeeper.internal.client.Client;
import dev.baton.zookeeper.internal.client.Futures;
import dev.baton.zookeeper.internal.format.ClaimName;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/** Deletes a directory whose claims have all ended, so that their capacity does not bind the next user of the name. */
record StaleDirectories(Client client, PeerLeases peers) {

    /**
     * Returns the capacity of the live claims in the directory. If there are none, deletes the directory as soon as the
     * claims that it refused have been withdrawn. If those were repeated earlier, they could keep it alive together.
     *
     * @param since when the refused claim was made, by {@link System#nanoTime}
     */
    CompletableFuture<OptionalInt> clear(String path, long since) {
        if (client.hasTimedOut(since)) {
            return CompletableFuture.failedFuture(new StoreUnavailableException("The znode " + path
                    + " is left from claims of another capacity, and could not be deleted in time"));
        }
        return client.znodes().readDirectory(path).thenCompose(found -> {
            if (found.isEmpty()) {
                return completedFuture(OptionalInt.empty());
            }
            int capacity = found.get().data().capacity();

            return Futures.each(
                            found.get().claims(),
                            node -> keepIfAlive(path, node).thenApply(alive -> alive && node.capacity() == capacity))
                    .thenCompose(all -> all.contains(true)
                            ? completedFuture(OptionalInt.of(capacity))
                            : client.znodes()
                                    .delete(path)
                                    .thenCompose(
                                            gone -> gone ? completedFuture(OptionalInt.empty()) : clear(path, since)));
        });
    }

    private CompletableFuture<Boolean> keepIfAlive(String path, ClaimName node) {
        return peers.isAlive(node.lease())
                .thenCompose(alive -> alive
                        ? completedFuture(true)
                        : client.znodes().delete(path + "/" + node.text()).thenApply(gone -> false));
    }
}
