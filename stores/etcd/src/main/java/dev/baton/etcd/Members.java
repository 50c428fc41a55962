package dev.baton.etcd;

import com.google.gson.JsonObject;
import dev.baton.inspect.Finding;
import dev.baton.support.HttpDates;
import dev.baton.support.Names;
import dev.baton.support.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** What the members in the URI say about themselves, when all are asked at once. */
record Members(int asked, List<Status> answers) {
    /** The offsets bound the difference between the member's clock and this JVM's monotonic one. */
    record Status(String endpoint, JsonObject body, Instant leastOffset, Instant greatestOffset) {
        boolean isLeader() {
            return Json.string(body, "leader").equals(Json.string(body.getAsJsonObject("header"), "member_id"));
        }
    }

    /** Once one member has answered, this waits only so long for the others. */
    static Members ask(Gateway gateway, Duration waitForOthers) {
        List<Status> answers = new CopyOnWriteArrayList<>();
        CompletableFuture<Boolean> enough = new CompletableFuture<>();
        Executor threads =
                task -> Threads.daemons("etcd-status").newThread(task).start();
        CompletableFuture<?>[] calls = gateway.endpoints.stream()
                .map(endpoint -> CompletableFuture.runAsync(() -> answers.add(statusOf(gateway, endpoint)), threads)
                        .thenRun(() -> enough.completeOnTimeout(true, waitForOthers.toNanos(), TimeUnit.NANOSECONDS)))
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(calls).whenComplete((done, failure) -> enough.complete(true));
        enough.join();
        return new Members(calls.length, List.copyOf(answers));
    }

    private static Status statusOf(Gateway gateway, String endpoint) {
        long sent = System.nanoTime();
        Gateway.Reply reply = gateway.callMember(endpoint, "maintenance/status", Map.of());
        Instant greatest = reply.serverTime().plus(HttpDates.RESOLUTION).minusNanos(sent);
        return new Status(endpoint, reply.body(), reply.serverTime().minusNanos(System.nanoTime()), greatest);
    }

    /** Returns the leader, which saves a hop and gives all clients one clock, or else any member that answered. */
    Optional<Status> best() {
        return answers.stream().max(Comparator.comparing(Status::isLeader));
    }

    /** A holder stops a tenth of its lease early, which covers that much difference between the clocks. */
    Finding clocks(Duration lease) {
        for (Status ahead : answers) {
            for (Status behind : answers) {
                if (ahead.leastOffset().isAfter(behind.greatestOffset().plus(lease.dividedBy(10)))) {
                    String detail = "the clock of " + ahead.endpoint() + " is ahead of that of " + behind.endpoint();
                    return Finding.error("clocks", detail, "Synchronize the members' clocks, for example with NTP.");
                }
            }
        }
        return Finding.ok("clocks", "no difference between the members shows");
    }

    Finding health() {
        JsonObject best = best().map(Status::body).orElseGet(JsonObject::new);
        long mebibytes = Json.number(best, "dbSize") >> 20;
        String version = Names.escape(Json.string(best, "version"));
        String detail = answers.size() + " of " + asked + " answered; version " + version + ", " + mebibytes + " MiB";
        return answers.size() == asked && mebibytes < 1536
                ? Finding.ok("members", detail)
                : Finding.warning("members", detail, "Keep all members running, and the database below its quota.");
    }
}
