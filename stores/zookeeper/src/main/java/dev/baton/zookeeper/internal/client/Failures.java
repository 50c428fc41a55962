package dev.baton.zookeeper.internal.client;

import dev.baton.BatonException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.jspecify.annotations.Nullable;

/** Recognizes ZooKeeper's errors, and translates them into Baton's. */
public final class Failures {
    private Failures() {}

    /** Tells whether a request failed with one of these codes. */
    public static boolean is(@Nullable Throwable failure, Code... codes) {
        if (failure != null && unwrap(failure) instanceof KeeperException error) {
            for (Code code : codes) {
                if (error.code() == code) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Tells whether a request failed because this particular znode is missing. */
    public static boolean isMissing(@Nullable Throwable failure, String path) {
        return failure != null
                && unwrap(failure) instanceof KeeperException.NoNodeException error
                && path.equals(error.getPath());
    }

    /** Returns true if the request succeeds, and false if it fails with one of these codes. Other failures are passed on. */
    public static CompletableFuture<Boolean> succeeds(CompletableFuture<?> request, Code... refusals) {
        return request.handle((value, failure) -> {
            if (failure != null && !is(failure, refusals)) {
                throw new CompletionException(unwrap(failure));
            }
            return failure == null;
        });
    }

    /** Returns the exception that the store's caller gets. */
    public static BatonException translate(Throwable failure) {
        Throwable cause = unwrap(failure);
        if (cause instanceof BatonException ready) {
            return ready;
        }
        if (!(cause instanceof KeeperException error)) {
            return new StoreUnavailableException("A request to ZooKeeper failed: " + cause, cause);
        }
        return switch (error.code()) {
            case NOAUTH, INVALIDACL ->
                new StoreSetupException(
                        "ZooKeeper denies access to " + error.getPath()
                                + ": check the user and password, and that the ACL gives them all rights",
                        error);
            case AUTHFAILED, SESSIONCLOSEDREQUIRESASLAUTH ->
                new StoreSetupException(
                        "ZooKeeper requires a login that this client lacks, or refused it. For SASL, check the user and password in the client's JAAS configuration.",
                        error);
            case NONODE ->
                new StoreUnavailableException(
                        "The znode " + error.getPath()
                                + " or its parent is missing. If Baton's znodes were deleted or lost, its clients create them again after one lease.",
                        error);
            case UNIMPLEMENTED -> new StoreSetupException("Baton needs ZooKeeper 3.6 or later", error);
            case NOTREADONLY ->
                new StoreUnavailableException("The ZooKeeper server is read-only, as it has lost its quorum", error);
            case CONNECTIONLOSS -> new StoreUnavailableException("The connection to ZooKeeper was lost", error);
            case SESSIONEXPIRED -> new StoreUnavailableException("The ZooKeeper session has expired", error);
            default -> new StoreUnavailableException("ZooKeeper refused a request: " + error.getMessage(), error);
        };
    }

    private static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        boolean wrapper = failure instanceof CompletionException || failure instanceof ExecutionException;
        return wrapper && cause != null ? cause : failure;
    }
}
