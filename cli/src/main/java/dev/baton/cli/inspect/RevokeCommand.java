package dev.baton.cli.inspect;

import dev.baton.cli.common.Failure;
import dev.baton.cli.common.Formats;
import dev.baton.cli.common.Messages;
import dev.baton.cli.common.StoreOptions;
import dev.baton.inspect.ClaimInfo;
import dev.baton.inspect.Inspector;
import dev.baton.support.Names;
import dev.baton.terminal.Terminal;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Revokes exactly the claims that the operator was shown, and never one that was granted after that. */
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

    @Mixin
    private final Confirmation confirmation = new Confirmation();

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
            List<String> shown = holders.stream()
                    .map(holder -> who(holder) + " for " + Formats.time(holder.age()))
                    .toList();
            confirmation.require(Names.quote(name) + " is held by", shown, "Revoke?", "Nothing was revoked");
            int status = 0;
            for (ClaimInfo holder : holders) {
                if (inspector.revoke(name, holder.id())) {
                    Terminal.OUT.println("Revoked " + Names.quote(name) + " from " + who(holder)
                            + ". It passes on when that holder releases, or its lease runs out.");
                } else {
                    Messages.print("Not revoked: " + who(holder) + " no longer holds " + Names.quote(name));
                    status = Failure.FAILED;
                }
            }
            return status;
        }
    }

    private static String who(ClaimInfo holder) {
        return Names.escape(holder.owner().toString());
    }
}
