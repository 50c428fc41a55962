package dev.baton.redis.internal.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.redis.internal.connection.Reply;
import dev.baton.redis.internal.topology.Topology.Route;
import io.lettuce.core.protocol.CommandArgs;
import java.util.concurrent.CompletableFuture;

/** One entry of a batch, and the future of its result. */
public final class Operation extends CompletableFuture<Operation.Result> {
    private static final int ARGUMENTS = 5;
    private static final byte[] NONE = {};

    /**
     * The script's answer, and where it came from.
     *
     * @param route as it was when the batch was sent
     * @param notifies whether notifications from that server arrive
     * @param clockJumped whether that server's clock has just jumped forward
     */
    public record Result(Object value, long calledAt, String term, Route route, boolean notifies, boolean clockJumped) {
        public Reply array() {
            return Reply.of(value);
        }
    }

    final int bucket;
    final long calledAt = System.nanoTime();

    private final String function;
    private final String[] arguments;

    Operation(int bucket, String function, String... arguments) {
        this.bucket = bucket;
        this.function = function;
        this.arguments = arguments;
    }

    /** Operations on the same field take effect in the order of their calls, unless the store is overloaded. */
    String field() {
        return arguments[0];
    }

    /** Returns the claim's field if the operation has one. Nothing overtakes an earlier operation on the same subject. */
    String subject() {
        return arguments.length > 1 && !arguments[1].isEmpty() ? arguments[1] : field();
    }

    /** Tells whether a holder depends on this operation, so that it must not wait behind a crowd of new claims. */
    boolean isUrgent() {
        return function.equals("claims.renew")
                || function.equals("claims.release")
                || function.equals("claims.renumber");
    }

    void writeTo(CommandArgs<String, String> command) {
        command.add(function);
        for (int i = 0; i < ARGUMENTS; i++) {
            command.add(i < arguments.length ? arguments[i].getBytes(UTF_8) : NONE);
        }
    }
}
