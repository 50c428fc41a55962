package dev.baton.redis.internal.store;

import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.redis.internal.connection.Connection;
import dev.baton.redis.internal.connection.Endpoint;
import dev.baton.redis.internal.connection.Errors;
import dev.baton.redis.internal.connection.Guard;
import dev.baton.redis.internal.connection.RedisRuntime;
import dev.baton.redis.internal.connection.Reply;
import dev.baton.redis.internal.connection.ServerInfo;
import dev.baton.redis.internal.script.BatchSender;
import dev.baton.redis.internal.script.Operation;
import dev.baton.redis.internal.script.Script;
import dev.baton.redis.internal.topology.Topology;
import dev.baton.redis.internal.topology.Topology.Route;
import dev.baton.support.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Checks each primary, and changes nothing. */
record Diagnosis(RedisRuntime runtime, Topology topology, BatchSender sender) {
    /** Fails if no primary can be reached or logged in to. Any other problem becomes a finding. */
    CompletableFuture<List<Finding>> run() {
        // Any operation makes the topology look for its primaries.
        return bucketStatus(0).handle((reply, error) -> error).thenComposeAsync(this::checkPrimaries, runtime);
    }

    /** Uses a plain command, which also works where the script refuses to run. */
    CompletableFuture<Instant> time() {
        return CompletableFuture.supplyAsync(() -> primaries().keySet(), runtime)
                .thenCompose(servers -> {
                    Endpoint server =
                            servers.stream().min(comparing(Endpoint::hasFailed)).orElseThrow(Errors::noPrimary);
                    return send(server, redis -> redis.time()).thenApply(time -> Reply.instant(Reply.micros(time)));
                });
    }

    private static <T> CompletableFuture<T> send(Endpoint server, Connection.Command<T> command) {
        return server.send(command)
                .exceptionallyCompose(error -> CompletableFuture.failedFuture(Errors.explain(server, error)));
    }

    /** Returns each primary with one of its buckets. */
    private Map<Endpoint, Integer> primaries() {
        Map<Endpoint, Integer> primaries = new LinkedHashMap<>();
        for (int bucket = 0; bucket < topology.layout().size(); bucket++) {
            Route route = topology.route(bucket);
            if (route != null) {
                primaries.putIfAbsent(route.endpoint(), bucket);
            }
        }
        return primaries;
    }

    private CompletableFuture<List<Finding>> checkPrimaries(@Nullable Throwable firstError) {
        Map<Endpoint, Integer> primaries = primaries();
        if (primaries.isEmpty()) {
            return CompletableFuture.failedFuture(firstError == null ? Errors.noPrimary() : firstError);
        }
        List<CompletableFuture<List<Finding>>> checks = new ArrayList<>();
        primaries.forEach((server, bucket) -> {
            CompletableFuture<List<Finding>> first = checkServer(server).exceptionally(Diagnosis::failed);
            checks.add(first);
            checks.add(first.thenCompose(done -> checkBucket(server, bucket)).exceptionally(Diagnosis::failed));
        });
        CompletableFuture<?> reached =
                primaries.size() == 1 ? primaries.keySet().iterator().next().open() : completedFuture(null);
        return reached.thenCompose(any -> Listings.concat(checks))
                .thenApply(all -> all.stream().distinct().toList());
    }

    private CompletableFuture<List<Finding>> checkServer(Endpoint server) {
        return send(server, redis -> redis.info()).thenApply(text -> {
            ServerInfo info = ServerInfo.parse(server, text);
            List<Finding> findings = new ArrayList<>(info.findings());
            if (!topology.layout().isSharded()) {
                findings.add(info.role());
            }
            String file = (info.get("aof_enabled").equals("1") ? " has an" : " has no") + " append-only file. ";
            String advice = "Locks need none; latches and the last ticks of jobs last only as long as its data";
            findings.add(Finding.ok("durability", server + file + advice));
            return findings;
        });
    }

    private CompletableFuture<Reply> bucketStatus(int bucket) {
        String subscribe = topology.layout().isSharded() ? "SSUBSCRIBE" : "SUBSCRIBE";
        return sender.submit(bucket, "inspect.status", "", "", subscribe).thenApply(Operation.Result::array);
    }

    private CompletableFuture<List<Finding>> checkBucket(Endpoint server, int bucket) {
        return bucketStatus(bucket).thenApply(status -> {
            Connection connection = server.connection();
            String format =
                    status.number(0) < 0 ? "not set up yet; the first client does that" : "version " + Script.FORMAT;
            String polling = "waiters poll " + server + ", so hand-over is slower";
            return List.of(
                    Finding.ok("format", format),
                    checkGuard(status.number(0), status.duration(1)),
                    status.number(2) == 1
                            ? Finding.ok("rights", "the user may run the lock script")
                            : Finding.error("rights", "the user may not write Baton's keys", Errors.ACL_ADVICE),
                    status.number(3) == 1 && connection != null && connection.subscriptions.areAvailable()
                            ? Finding.ok("notifications", "waiters are told when their turn comes")
                            : Finding.warning("notifications", polling, Errors.CHANNEL_ADVICE));
        });
    }

    private Finding checkGuard(long recordedMillis, Duration pause) {
        Guard recorded = recordedMillis < 0 ? runtime.guard : new Guard(Duration.ofMillis(recordedMillis));
        if (!recorded.equals(runtime.guard)) {
            String detail = "this client has " + runtime.guard + ", but the others have " + recorded;
            return Finding.error("guard", detail, "Use their setting, or another namespace");
        } else if (recorded.time().isZero()) {
            String detail = "off, so a restart, flush or failover can let two holders in";
            return Finding.warning("guard", detail, "Remove unsafe-no-guard everywhere but in tests");
        } else if (!pause.isZero()) {
            return Finding.warning("guard", Answers.pauseReason(pause), "Wait: the pause ends by itself");
        }
        return Finding.ok("guard", Durations.format(recorded.time()));
    }

    /** The last sentence of an error's message is its advice. */
    private static List<Finding> failed(Throwable error) {
        StoreException failure = Errors.explain("Redis", error);
        String[] sentences = String.valueOf(failure.getMessage()).split("\\. (?=[A-Z][^.]*$)", 2);
        return List.of(Finding.error(
                failure instanceof StoreSetupException ? "set-up" : "availability",
                sentences[0],
                sentences.length == 2 ? sentences[1] : "Check that the server is a running primary"));
    }
}
