package dev.baton.redis;

import static java.util.Comparator.comparing;

import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.inspect.Finding;
import dev.baton.redis.Topology.Route;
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
final class Diagnosis {
    private final Session session;
    private final Topology topology;
    private final Batcher batcher;

    Diagnosis(Session session, Topology topology, Batcher batcher) {
        this.session = session;
        this.topology = topology;
        this.batcher = batcher;
    }

    /** Fails if no primary can be reached or logged in to. All else becomes a finding. */
    CompletableFuture<List<Finding>> run() {
        // Any operation makes the topology look for its primaries.
        return status(0).handle((row, error) -> error).thenComposeAsync(this::checkPrimaries, session);
    }

    /** Asks with a plain command, which also works where the script refuses to run. */
    CompletableFuture<Instant> time() {
        return CompletableFuture.supplyAsync(() -> primaries().keySet(), session)
                .thenCompose(links -> {
                    Link link = links.stream().min(comparing(Link::hasFailed)).orElseThrow(Errors::noPrimary);
                    return link.ask(redis -> redis.time()).handle((time, error) -> {
                        if (error != null) {
                            throw Errors.explain(link, error);
                        }
                        return Row.instant(Row.micros(time));
                    });
                });
    }

    /** Returns each primary with one of its buckets. */
    private Map<Link, Integer> primaries() {
        Map<Link, Integer> primaries = new LinkedHashMap<>();
        for (int bucket = 0; bucket < topology.layout().size(); bucket++) {
            Route route = topology.route(bucket);
            if (route != null) {
                primaries.putIfAbsent(route.link(), bucket);
            }
        }
        return primaries;
    }

    private CompletableFuture<List<Finding>> checkPrimaries(@Nullable Throwable firstError) {
        Map<Link, Integer> primaries = primaries();
        if (primaries.isEmpty()) {
            return CompletableFuture.failedFuture(firstError == null ? Errors.noPrimary() : firstError);
        }
        List<CompletableFuture<List<Finding>>> checks = new ArrayList<>();
        primaries.forEach((link, bucket) -> {
            CompletableFuture<List<Finding>> server = checkServer(link).exceptionally(Diagnosis::failed);
            checks.add(server);
            checks.add(server.thenCompose(done -> checkBucket(link, bucket)).exceptionally(Diagnosis::failed));
        });
        CompletableFuture<?> reached = primaries.size() == 1
                ? primaries.keySet().iterator().next().open()
                : CompletableFuture.completedFuture(null);
        return reached.thenCompose(any -> Listing.concat(checks))
                .thenApply(all -> all.stream().distinct().toList());
    }

    private CompletableFuture<List<Finding>> checkServer(Link link) {
        return link.ask(redis -> redis.info()).handle((text, error) -> {
            if (error != null) {
                throw Errors.explain(link, error);
            }
            ServerInfo info = ServerInfo.parse(link, text);
            List<Finding> findings = new ArrayList<>(info.findings());
            if (!topology.layout().isSharded()) {
                findings.add(info.role());
            }
            findings.add(
                    Finding.ok(
                            "durability",
                            link + (info.get("aof_enabled").equals("1") ? " has" : " has no")
                                    + " append-only file. Locks need none; latches and the last ticks of jobs last only as long as its data"));
            return findings;
        });
    }

    private CompletableFuture<Row> status(int bucket) {
        String subscribe = topology.layout().isSharded() ? "SSUBSCRIBE" : "SUBSCRIBE";
        return batcher.submit(
                new Operation<>(bucket, (answer, origin, at) -> Row.of(answer), "status", "", "", subscribe));
    }

    private CompletableFuture<List<Finding>> checkBucket(Link link, int bucket) {
        return status(bucket).thenApply(status -> {
            Wire wire = link.wire();
            return List.of(
                    Finding.ok(
                            "format",
                            status.number(0) < 0
                                    ? "not set up yet; the first client does that"
                                    : "version " + Script.FORMAT),
                    guard(status.number(0), status.duration(1)),
                    status.number(2) == 1
                            ? Finding.ok("rights", "the user may run the lock script")
                            : Finding.error("rights", "the user may not write Baton's keys", Errors.ACL_ADVICE),
                    status.number(3) == 1 && wire != null && wire.subscriptions.work()
                            ? Finding.ok("notifications", "waiters are told when their turn comes")
                            : Finding.warning(
                                    "notifications",
                                    "waiters poll " + link + ", so hand-over is slower",
                                    Errors.CHANNEL_ADVICE));
        });
    }

    private Finding guard(long recordedMillis, Duration pause) {
        Guard recorded = recordedMillis < 0 ? session.guard : new Guard(Duration.ofMillis(recordedMillis));
        if (!recorded.equals(session.guard)) {
            return Finding.error(
                    "guard",
                    "this client has " + session.guard + ", but the others have " + recorded,
                    "Use their setting, or another namespace");
        } else if (recorded.isOff()) {
            return Finding.warning(
                    "guard",
                    "off, so a restart, flush or failover can let two holders in",
                    "Remove unsafe-no-guard everywhere but in tests");
        } else if (!pause.isZero()) {
            return Finding.warning("guard", Answers.pauseReason(pause), "Wait: the pause ends by itself");
        }
        return Finding.ok("guard", Durations.format(recorded.time()));
    }

    private static List<Finding> failed(Throwable error) {
        StoreException failure = Errors.explain("Redis", error);
        String[] sentences = String.valueOf(failure.getMessage()).split("\\. (?=[A-Z][^.]*$)", 2);
        return List.of(Finding.error(
                failure instanceof StoreSetupException ? "set-up" : "availability",
                sentences[0],
                sentences.length == 2 ? sentences[1] : "Check that the server is a running primary"));
    }
}
