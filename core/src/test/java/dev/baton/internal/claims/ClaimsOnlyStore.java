package dev.baton.internal.claims;

import dev.baton.inspect.Finding;
import dev.baton.spi.Cells;
import dev.baton.spi.Page;
import dev.baton.spi.Store;
import dev.baton.spi.StoreStatus;
import dev.baton.spi.StoredClaim;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A store that has only the three operations which the queues and claims may use. */
abstract class ClaimsOnlyStore implements Store {
    @Override
    public CompletableFuture<Boolean> revoke(String name, String claimId) {
        throw new UnsupportedOperationException();
    }

    @Override
    public CompletableFuture<List<StoredClaim>> inspect(String name) {
        throw new UnsupportedOperationException();
    }

    @Override
    public CompletableFuture<Page<StoredClaim>> list(String prefix, String cursor) {
        throw new UnsupportedOperationException();
    }

    @Override
    public CompletableFuture<Instant> time() {
        throw new UnsupportedOperationException();
    }

    @Override
    public CompletableFuture<StoreStatus> status() {
        throw new UnsupportedOperationException();
    }

    @Override
    public CompletableFuture<List<Finding>> diagnose() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Cells> cells() {
        return Optional.empty();
    }

    @Override
    public void close() {}
}
