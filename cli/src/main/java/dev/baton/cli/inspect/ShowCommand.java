package dev.baton.cli.inspect;

import dev.baton.JobRun;
import dev.baton.cli.common.Formats;
import dev.baton.cli.common.Json;
import dev.baton.cli.common.StoreOptions;
import dev.baton.inspect.ClaimInfo;
import dev.baton.inspect.Inspector;
import dev.baton.inspect.LatchInfo;
import dev.baton.inspect.LockInfo;
import dev.baton.inspect.NameInfo;
import dev.baton.support.Names;
import dev.baton.terminal.Style;
import dev.baton.terminal.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints all that the store has under one name. */
@Command(
        name = "show",
        description = "Show who holds a name, since when, and who waits for it.",
        footer = {"  baton show stock:1001", "  baton show stock:1001 --json | jq '.holders[].owner.pid'"})
public final class ShowCommand implements Runnable {
    @Parameters(paramLabel = "NAME", description = "The name of a lock, semaphore, latch, job, cooldown or election.")
    private String name = "";

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Mixin
    private final StoreOptions store = new StoreOptions();

    record Shown(
            String name,
            boolean free,
            List<ClaimInfo> holders,
            List<ClaimInfo> waiters,
            Optional<LatchInfo> latch,
            Optional<JobRun> lastRun,
            @Nullable Duration cooldown) {}

    @Override
    public void run() {
        Names.check(name);
        try (Inspector inspector = store.inspect()) {
            NameInfo info = inspector.show(name);
            LockInfo lock = info.lock();
            if (json) {
                Json.print(new Shown(
                        name,
                        lock.isFree(),
                        lock.holders(),
                        lock.waiters(),
                        info.latch(),
                        info.lastRun(),
                        info.cooldown().orElse(null)));
                return;
            }
            Terminal.OUT.println(Style.BOLD.apply(Names.quote(name) + " is " + state(lock)));
            lock.holders().forEach(claim -> printClaim("Holder", claim));
            for (int i = 0; i < lock.waiters().size(); i++) {
                printClaim("Waiter " + (i + 1), lock.waiters().get(i));
            }
            info.latch().ifPresent(latch -> Terminal.OUT.println("\nLatch: " + Formats.latch(latch)));
            info.cooldown().ifPresent(left -> Terminal.OUT.println("\nCooldown: " + Formats.time(left) + " left"));
            info.lastRun().ifPresent(run -> Terminal.OUT.println("\nLast run: " + Names.escape(Formats.run(run))));
        }
    }

    private static String state(LockInfo lock) {
        if (lock.isFree()) {
            return "free";
        }
        return (lock.holders().isEmpty() ? "not held" : "held") + ", with " + Formats.waitingThreads(lock) + " waiting";
    }

    private static void printClaim(String role, ClaimInfo claim) {
        Terminal.OUT.println("\n" + role + ": " + Names.escape(Formats.process(claim.owner()))
                + (claim.revoked() ? Style.RED.apply(" (revoked)") : ""));
        field("thread", claim.owner().thread());
        field("kind", Formats.kind(claim) + (claim.permits() > 0 ? ", taking " + claim.permits() : ""));
        field("since", Formats.instant(claim.since()) + " (" + Formats.time(claim.age()) + ")");
        field("lease left", Formats.time(claim.leaseLeft()));
        claim.token().ifPresent(token -> field("token", Long.toString(token)));
        claim.waitingFor().ifPresent(other -> field("waits for", other));
        if (claim.queued() > 0) {
            String more = claim.queued() > claim.queuedThreads().size() ? ", ..." : "";
            field("queued", claim.queued() + " in this process: " + String.join(", ", claim.queuedThreads()) + more);
        }
        field("claim", claim.id());
    }

    private static void field(String label, String value) {
        Terminal.OUT.printf("  %-12s%s%n", label, Names.escape(value));
    }
}
