package dev.baton.redis.internal.connection;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import io.lettuce.core.RedisCommandExecutionException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains failures in a user's terms. No cause is attached, because a server may quote a password in its error. */
public final class Errors {
    public static final String ACL_ADVICE = "Give the user the rights that Baton's Redis page lists, INFO among them";
    public static final String CHANNEL_ADVICE =
            "Use RESP3 (in a cluster, also Redis 7 and Lettuce 6.4), and let the user subscribe and publish to the channels baton:*";

    private Errors() {}

    public static StoreException closed() {
        return new StoreUnavailableException("The connection to Redis is closed");
    }

    public static StoreException noPrimary() {
        return new StoreUnavailableException("No Redis server is known to be the primary");
    }

    public static StoreException silent(Object server, long nanos) {
        return new StoreUnavailableException(
                server + " did not answer within " + Durations.format(Duration.ofNanos(nanos)));
    }

    /** Returns the server's own error reply, or an empty string if the failure is of another kind. */
    public static String reply(Throwable error) {
        Throwable cause = error instanceof CompletionException ? error.getCause() : error;
        return cause instanceof RedisCommandExecutionException ? String.valueOf(cause.getMessage()) : "";
    }

    public static StoreException explain(Object server, Throwable error) {
        Throwable root = error;
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof StoreException explained) {
                return explained;
            } else if (cause instanceof RedisCommandExecutionException) {
                return explainReply(server, String.valueOf(cause.getMessage()));
            } else if (cause instanceof CertificateException) {
                return new StoreSetupException("The certificate of " + server + " is not trusted (" + cause.getMessage()
                        + "). Use the host name that it was issued for, and give its authority as tls-ca=FILE");
            }
            root = cause;
        }
        String reason = root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage();
        return new StoreUnavailableException("Cannot reach " + server + ": " + Names.escape(reason));
    }

    public static StoreException explainReply(Object server, String reply) {
        String text = Names.escape(reply.replaceFirst("(?s)(, with args| script: \\w{40}).*", ""));
        String problem = setupProblem(text);
        return problem == null
                ? new StoreUnavailableException(server + " answered: " + text)
                : new StoreSetupException(server + " " + problem);
    }

    /** Returns what is wrong with the server and what to do, or null if the error may pass by itself. */
    private static @Nullable String setupProblem(String error) {
        String detail = error.substring(error.indexOf(' ') + 1);
        if (mentions(error, "WRONGPASS", "NOAUTH", "without any password configured", "invalid password")) {
            return "refused the login: the user name or password is wrong or missing";
        } else if (error.startsWith("NOREPLID ")) {
            return "does not show its replication id to scripts (INFO replication: " + detail
                    + "), so Baton cannot notice a failover. " + "Let the user run INFO, use another store, or set "
                    + Guard.UNGUARDED_FAILOVER_OPTION + "=true to accept two holders after a failover";
        } else if (mentions(error, "NOPERM", "ACL failure", "The user executing the script")) {
            return "denied a right that Baton needs (" + error + "). " + ACL_ADVICE;
        } else if (error.startsWith("OTHERFORMAT ")) {
            return "has locks in format version " + detail + ", which this Baton does not know. Upgrade Baton";
        } else if (error.startsWith("OTHERGUARD ")) {
            return "has other clients in this namespace that use "
                    + Guard.recorded(detail)
                    + ", and all must agree. Use that setting, or another namespace";
        } else if (error.contains("WRONGTYPE")) {
            return "has other data in a key of this namespace. Use another namespace";
        } else if (error.startsWith("MOVED ")) {
            return "is a node of a Redis Cluster. Connect with redis-cluster://";
        } else if (error.matches("(?i)ERR unknown command .(evalsha|time).*")) {
            return "is a Sentinel, or has scripts disabled. Reach a Sentinel's primary with redis-sentinel://";
        } else if (mentions(
                error, "unknown command", "Unknown Redis command", "DB index", "SELECT is not allowed", "DENIED")) {
            return "cannot be used: " + error;
        }
        return null;
    }

    private static boolean mentions(String text, String... phrases) {
        return Stream.of(phrases).anyMatch(text::contains);
    }
}
