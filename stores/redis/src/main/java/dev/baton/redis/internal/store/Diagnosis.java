package dev.baton.redis.internal.store;

import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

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
import dev.baton.redis.internal.topology.SentinelTopology;
import dev.baton.redis.internal.topology.Topology;
import dev.baton.redis.internal.topology.Topology.Route;
import dev.baton.spi.StoreStatus;
import dev.baton.support.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Checks each primary, and changes nothing. */
record Diagnosis(RedisRuntime runtime, Topology topology, BatchSender sender) {
    /** Fails if no primary can be reached or logged in to. Any other problem becomes a finding. */
    CompletableFuture<List<Finding>> run() {
        // Any operation makes the topology look for its primaries.
        return bucketStatus(0).handle((reply, error) -> error).thenComposeAsync(this::checkPrimaries, runtime);
    }

    /** In a cluster, gives the longest pause among the primaries that answer. */
    CompletableFuture<StoreStatus> status() {
        CompletableFuture<Reply> first = bucketStatus(0);
        return first.handle((reply, error) -> error)
                .thenComposeAsync(
                        any -> {
                            Map<Endpoint, Integer> primaries = primaries();
                            List<CompletableFuture<List<Duration>>> pauses = primaries.values().stream()
                                    .map(bucket -> (bucket == 0 ? first : bucketStatus(bucket))
                                            .handle((status, error) ->
                                                    error == null ? List.of(status.duration(1)) : List.<Duration>of()))
                                    .toList();
                            return Listings.concat(pauses)
                                    .thenCompose(all -> all.isEmpty()
                                            ? pauseIfRefused(first)
                                            : completedFuture(Collections.max(all)))
                                    .thenApply(pause -> new StoreStatus(location(primaries.keySet()), pause));
                        },
                        runtime);
    }

    /** A client that only looks must get past a server that refuses the script, so that {@link #run} can explain it. */
    private CompletableFuture<Duration> pauseIfRefused(CompletableFuture<Reply> failed) {
        CompletableFuture<?> reached = runtime.context.lookOnly() ? time() : failed;
        return reached.thenApply(any -> Duration.ZERO);
    }

    private String location(Set<Endpoint> primaries) {
        if (topology.layout().isSharded()) {
            return primaries.stream()
                    .map(server -> server.address.toString())
                    .sorted()
                    .collect(joining(", ", "Redis Cluster with the primaries ", ""));
        }
        String finder = topology instanceof SentinelTopology ? ", found through Sentinel" : "";
        return primaries.stream()
                .map(server -> server + ", database " + server.database() + finder)
                .collect(joining());
    }

    /** Uses a plain command, which also works where the script refuses to run. */
    CompletableFuture<Instant> time() {
        return CompletableFuture.supplyAsync(() -> primaries().keySet(), runtime)
                .thenCompose(servers -> {
                    Endpoint server =
                            servers.stream().min(comparing(Endpoint::hasFailed)).orElseThrow(Errors::noPrimary);
                    return server.send(redis -> redis.time()).handle((time, error) -> {
                        if (error != null) {
                            throw Errors.explain(server, error);
                        }
                        return Reply.instant(Reply.micros(time));
                    });
                });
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
        return server.open()
                .thenCompose(connection -> ServerInfo.read(server, connection))
                .thenApply(info -> {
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
            String format = status.text(0).isEmpty()
                    ? "not set up yet; the first client does that"
                    : "version " + Script.FORMAT;
            String polling = "waiters poll " + server + ", so hand-over is slower";
            return List.of(
                    Finding.ok("format", format),
                    checkGuard(status.text(0), status.duration(1)),
                    status.number(2) == 1
                            ? Finding.ok("rights", "the user may run the lock script")
                            : Finding.error("rights", "the user may not write Baton's keys", Errors.ACL_ADVICE),
                    status.number(3) == 1 && connection != null && connection.subscriptions.areAvailable()
                            ? Finding.ok("notifications", "waiters are told when their turn comes")
                            : Finding.warning("notifications", polling, Errors.CHANNEL_ADVICE));
        });
    }

    private Finding checkGuard(String settings, Duration pause) {
        Guard recorded = settings.isEmpty() ? runtime.guard : Guard.recorded(settings);
        if (!recorded.equals(runtime.guard)) {
            String detail = "this client has " + runtime.guard + ", but the others have " + recorded;
            return Finding.error("guard", detail, "Use their setting, or another namespace");
        } else if (recorded.time().isZero()) {
            String detail = "off, so a restart, flush or failover can let two holders in";
            return Finding.warning("guard", detail, "Remove unsafe-no-guard everywhere but in tests");
        } else if (!recorded.coversFailover()) {
            String detail =
                    "failovers are unguarded, so a failover or a restart from older data can let two holders in";
            return Finding.warning("guard", detail, "Protect the data with a fence, or use another store");
        } else if (!settings.isEmpty() && !pause.isZero()) {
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
