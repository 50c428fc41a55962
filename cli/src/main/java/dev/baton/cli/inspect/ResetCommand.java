package dev.baton.cli.inspect;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.cli.common.Formats;
import dev.baton.cli.common.StoreOptions;
import dev.baton.inspect.Inspector;
import dev.baton.inspect.NameInfo;
import dev.baton.support.Names;
import dev.baton.terminal.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Deletes what a job, a latch or a cooldown has stored under a name. */
@Command(
        name = "reset",
        aliases = "delete",
        description = {
            "Delete the record of a job, a latch or a cooldown.",
            "The job is then due at once, the latch's waiters fail, and the cooldown is over. Locks are not affected."
        },
        footer = {"  baton reset report", "  baton reset report --yes"})
public final class ResetCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The name of a job, latch or cooldown.")
    private String name = "";

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Mixin
    private final StoreOptions store = new StoreOptions();

    private record Stored(String description, Consumer<Baton> delete) {}

    @Override
    public Integer call() throws IOException {
        Names.check(name);
        BatonBuilder builder = store.builder().application("baton reset");
        List<Stored> records;
        try (Inspector inspector = builder.inspect()) {
            records = recordsOf(inspector.show(name));
        }
        if (records.isEmpty()) {
            Terminal.OUT.println(Names.quote(name) + " is no job, latch or cooldown, so there is nothing to delete");
            return 0;
        }
        List<String> descriptions = records.stream().map(Stored::description).toList();
        confirmation.require(Names.quote(name) + " has", descriptions, "Delete?", "Nothing was deleted");
        try (Baton baton = builder.connect()) {
            for (Stored stored : records) {
                stored.delete().accept(baton);
                Terminal.OUT.println("Deleted " + stored.description());
            }
        }
        return 0;
    }

    private List<Stored> recordsOf(NameInfo info) {
        List<Stored> records = new ArrayList<>();
        info.lastRun()
                .ifPresent(run -> records.add(new Stored(
                        "the job's last run: " + Names.escape(Formats.run(run)),
                        baton -> baton.job(name).delete())));
        info.latch()
                .ifPresent(latch -> records.add(new Stored(
                        "the latch: " + Formats.latch(latch),
                        baton -> baton.latch(name, latch.count()).delete())));
        info.cooldown()
                .ifPresent(left -> records.add(new Stored(
                        "the cooldown: " + Formats.time(left) + " left",
                        baton -> baton.cooldown(name, Duration.ofSeconds(1)).delete())));
        return records;
    }
}
