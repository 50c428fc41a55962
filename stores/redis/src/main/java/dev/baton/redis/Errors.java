package dev.baton.redis;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.inspect.Finding;
import dev.baton.support.Durations;
import dev.baton.support.Names;
import io.lettuce.core.RedisCommandExecutionException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Says what went wrong in a user's terms. No cause is attached, because a server may quote a password in its error. */
final class Errors {
    static final String ACL_ADVICE = "Give the user the rights that Baton's Redis page lists, INFO among them";
    static final String CHANNEL_ADVICE = "Use RESP3, and let the user subscribe and publish to the channels baton:*";

    private Errors() {}

    static StoreException closed() {
        return new StoreUnavailableException("The connection to Redis is closed");
    }

    static StoreException noPrimary() {
        return new StoreUnavailableException("No Redis server is known to be the primary");
    }

    static StoreException silent(Object server, long nanos) {
        return new StoreUnavailableException(
                server + " did not answer within " + Durations.format(Duration.ofNanos(nanos)));
    }

    static StoreSetupException refusal(Finding error) {
        return new StoreSetupException(error.detail() + ". " + error.advice());
    }

    static Throwable unwrap(Throwable error) {
        return error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    }

    /** Returns the server's own error reply, or an empty string if the failure is of another kind. */
    static String reply(Throwable error) {
        return unwrap(error) instanceof RedisCommandExecutionException e ? String.valueOf(e.getMessage()) : "";
    }

    static StoreException explain(Object server, Throwable error) {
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

    static StoreException explainReply(Object server, String reply) {
        String text = Names.escape(reply.replaceFirst("(?s)(, with args| script: \\w{40}).*", ""));
        String detail = text.substring(text.indexOf(' ') + 1);
        if (mentions(text, "WRONGPASS", "NOAUTH", "without any password configured", "invalid password")) {
            return new StoreSetupException(
                    server + " refused the login: the user name or password is wrong or missing");
        } else if (mentions(text, "NOPERM", "ACL failure", "The user executing the script")) {
            return new StoreSetupException(server + " denied a right that Baton needs (" + text + "). " + ACL_ADVICE);
        } else if (text.startsWith("OTHERFORMAT ")) {
            return new StoreSetupException(server + " has locks in format version " + detail
                    + ", but this Baton knows only version " + Script.FORMAT + ". Upgrade Baton");
        } else if (text.startsWith("OTHERGUARD ")) {
            return new StoreSetupException("The other clients of this namespace on " + server + " use "
                    + new Guard(Duration.ofMillis(Long.parseLong(detail)))
                    + ", and all must agree. Use that setting, or another namespace");
        } else if (text.startsWith("WRONGTYPE")) {
            return new StoreSetupException(
                    "A key of this namespace on " + server + " holds something else. Use another namespace");
        } else if (text.startsWith("MOVED ")) {
            return refusal(ServerInfo.clusterNode(server));
        } else if (text.matches("(?i)ERR unknown command .(evalsha|time).*")) {
            return new StoreSetupException(server
                    + " is a Sentinel, or has scripts disabled. Reach a Sentinel's primary with redis-sentinel://");
        } else if (mentions(
                text, "unknown command", "Unknown Redis command", "DB index", "SELECT is not allowed", "DENIED")) {
            return new StoreSetupException(server + " cannot be used: " + text);
        }
        return new StoreUnavailableException(server + " answered: " + text);
    }

    private static boolean mentions(String text, String... phrases) {
        return Stream.of(phrases).anyMatch(text::contains);
    }
}
