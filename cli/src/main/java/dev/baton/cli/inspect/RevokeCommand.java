package dev.baton.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.cli.common.Failure;
import dev.baton.cli.common.StoreOptions;
import dev.baton.inspect.ClaimInfo;
import dev.baton.inspect.Inspector;
import dev.baton.support.Names;
import dev.baton.terminal.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Revokes exactly the claims that the operator was shown, never one that was granted while they made up their mind. */
@Command(
        name = "revoke",
        description = {
            "Take a lock away from its holders, safely.",
            "A holder is told that it has lost. The next waiter enters once that holder has released, or its lease has"
                    + " run out."
        },
        footer = {"  baton revoke stock:1001", "  baton revoke stock:1001 --yes"})
public final class RevokeCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The lock's name.")
    private String name = "";

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask first.")
    private boolean yes;

    @Option(names = "--claim", paramLabel = "ID", description = "Revoke only this claim, as baton show names it.")
    private @Nullable String claimId;

    @Mixin
    private final StoreOptions store = new StoreOptions();

    @Override
    public Integer call() throws IOException {
        Names.check(name);
        try (Inspector inspector = store.inspect()) {
            List<ClaimInfo> holders = inspector.show(name).lock().holders().stream()
                    .filter(holder -> claimId == null || holder.id().equals(claimId.strip()))
                    .toList();
            if (holders.isEmpty() && claimId != null) {
                throw new Failure(Failure.FAILED, "That claim does not hold " + Names.quote(name));
            }
            if (holders.isEmpty()) {
                Terminal.OUT.println(Names.quote(name) + " is free: there is nothing to revoke");
                return 0;
            }
            if (!yes) {
                confirm(holders);
            }
            int status = 0;
            for (ClaimInfo holder : holders) {
                if (inspector.revoke(name, holder.id())) {
                    Terminal.OUT.println("Revoked " + Names.quote(name) + " from " + who(holder)
                            + ". It passes on when that holder releases, or its lease runs out.");
                } else {
                    Terminal.note("Not revoked: " + who(holder) + " no longer holds " + Names.quote(name));
                    status = Failure.FAILED;
                }
            }
            return status;
        }
    }

    private void confirm(List<ClaimInfo> holders) throws IOException {
        Terminal.ERR.println(Names.quote(name) + " is held by");
        holders.forEach(holder -> Terminal.ERR.println("  " + who(holder) + " for " + Views.time(holder.age())));
        Terminal.ERR.printf("Revoke? [y/N] ");
        String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        if (answer == null) {
            Terminal.ERR.println();
            throw new Failure(Failure.FAILED, "Nothing was revoked, as no answer came: a script should give --yes");
        }
        if (!answer.strip().matches("(?i)y|yes")) {
            throw new Failure(Failure.FAILED, "Nothing was revoked");
        }
    }

    private static String who(ClaimInfo holder) {
        return Names.escape(holder.owner().toString());
    }
}
