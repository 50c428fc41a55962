package dev.baton.etcd;

import com.google.gson.JsonObject;
import dev.baton.inspect.Finding;
import dev.baton.support.Names;
import dev.baton.support.Threads;
import dev.baton.support.records.HttpDates;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** What the members in the URI say about themselves, when all are asked at once. */
final class Members {
    private static final Duration WAIT_FOR_OTHERS = Duration.ofMillis(500);
    private static final long DEFAULT_QUOTA = 2L << 30;

    /** The offsets bound the difference between the member's clock and this JVM's monotonic one. */
    private record Status(URI endpoint, JsonObject body, Duration leastOffset, Duration greatestOffset) {
        boolean isLeader() {
            return Json.string(body, "leader").equals(Json.string(body.getAsJsonObject("header"), "member_id"));
        }
    }

    private final List<URI> asked;
    private final List<Status> answers;

    private Members(List<URI> asked, List<Status> answers) {
        this.asked = asked;
        this.answers = answers;
    }

    static Members askAll(Gateway gateway) {
        return ask(gateway, gateway.timeout());
    }

    /** Does not wait long for a silent member once another has answered. */
    static Members askQuickly(Gateway gateway) {
        return ask(gateway, WAIT_FOR_OTHERS);
    }

    private static Members ask(Gateway gateway, Duration waitForOthers) {
        List<Status> answers = new CopyOnWriteArrayList<>();
        CompletableFuture<Boolean> enough = new CompletableFuture<>();
        Executor threads =
                task -> Threads.daemons("etcd-status").newThread(task).start();
        CompletableFuture<?>[] calls = gateway.endpoints().stream()
                .map(endpoint -> CompletableFuture.runAsync(
                        () -> {
                            answers.add(statusOf(gateway, endpoint));
                            enough.completeOnTimeout(true, waitForOthers.toNanos(), TimeUnit.NANOSECONDS);
                        },
                        threads))
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(calls).whenComplete((done, failure) -> enough.complete(true));
        enough.join();
        return new Members(gateway.endpoints(), List.copyOf(answers));
    }

    private static Status statusOf(Gateway gateway, URI endpoint) {
        long sent = System.nanoTime();
        Gateway.Reply reply = gateway.callWithLogin(endpoint, "maintenance/status", Map.of());
        Duration time = Duration.between(Instant.EPOCH, reply.serverTime());
        return new Status(
                endpoint,
                reply.body(),
                time.minusNanos(System.nanoTime()),
                time.plus(HttpDates.RESOLUTION).minusNanos(sent));
    }

    /** Returns the leader, which saves a hop and gives all clients one clock, or else any member that answered. */
    Optional<URI> best() {
        return answers.stream().max(Comparator.comparing(Status::isLeader)).map(Status::endpoint);
    }

    /** A holder stops a tenth of its lease early, which covers that much difference between the clocks. */
    Finding clocks(Duration lease) {
        for (Status ahead : answers) {
            for (Status behind : answers) {
                Duration difference = ahead.leastOffset().minus(behind.greatestOffset());
                if (difference.compareTo(lease.dividedBy(10)) > 0) {
                    return Finding.error(
                            "clocks",
                            "the clock of %s is at least %d ms ahead of that of %s"
                                    .formatted(
                                            ahead.endpoint().getAuthority(),
                                            difference.toMillis(),
                                            behind.endpoint().getAuthority()),
                            "Synchronize the members' clocks, for example with NTP.");
                }
            }
        }
        return Finding.ok("clocks", "no difference between the members shows");
    }

    List<Finding> findings(Duration lease) {
        List<Finding> findings = new ArrayList<>();
        String count = answers.size() + " of " + asked.size() + " told their status";
        findings.add(
                answers.size() == asked.size()
                        ? Finding.ok("members", count)
                        : Finding.warning(
                                "members", count, "Check that the others run, and that this user may ask them."));
        if (answers.stream()
                        .map(status -> Json.string(status.body().getAsJsonObject("header"), "cluster_id"))
                        .distinct()
                        .count()
                > 1) {
            findings.add(Finding.error(
                    "cluster", "the URI's servers belong to different clusters", "List the members of one cluster."));
        }
        findings.add(clocks(lease));
        answers.stream().max(Comparator.comparing(Status::isLeader)).ifPresent(status -> {
            findings.add(Finding.ok("version", Names.escape(Json.string(status.body(), "version"))));
            long size = Json.number(status.body(), "dbSize");
            String detail = "the database has " + (size >> 20) + " MiB";
            findings.add(
                    size < DEFAULT_QUOTA * 3 / 4
                            ? Finding.ok("space", detail)
                            : Finding.warning(
                                    "space",
                                    detail + ", and the default quota is 2 GiB",
                                    "Compact and defragment it."));
        });
        return findings;
    }
}
