package dev.baton.cli.inspect;

import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.BatonException;
import dev.baton.StoreException;
import dev.baton.cli.common.Failure;
import dev.baton.cli.common.Formats;
import dev.baton.cli.common.Json;
import dev.baton.cli.common.LeaseOption;
import dev.baton.cli.common.Messages;
import dev.baton.cli.common.StoreOptions;
import dev.baton.inspect.Finding;
import dev.baton.inspect.Finding.Severity;
import dev.baton.inspect.Inspector;
import dev.baton.support.Durations;
import dev.baton.terminal.Style;
import dev.baton.terminal.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints the store's own findings, and then tests the store with a real lock. */
@Command(
        name = "doctor",
        description = {
            "Show where a store keeps its locks, check it, and say what to change.",
            "It ends by taking and releasing a lock of its own, which sets the store up if nothing has yet."
        },
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {" 0:locks work; there may be warnings", " 1:a check failed", "69:the store cannot be reached"},
        footer = {"  baton doctor --store redis://127.0.0.1:6379", "  baton doctor --json"})
public final class DoctorCommand implements Callable<Integer> {
    private static final String TRIAL = "acquire and release";

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Mixin
    private final StoreOptions store = new StoreOptions();

    @Mixin
    private final LeaseOption lease = new LeaseOption();

    private final List<Finding> findings = new ArrayList<>();

    record Report(boolean ok, List<Finding> findings) {}

    @Override
    public Integer call() throws InterruptedException {
        BatonBuilder builder = store.builder(lease).application("baton doctor");
        boolean reached = diagnose(builder);
        if (reached) {
            add(tryALock(builder));
        }
        boolean ok = findings.stream().noneMatch(finding -> finding.severity() == Severity.ERROR);
        if (json) {
            Json.print(new Report(ok, findings));
        }
        return ok ? 0 : reached ? Failure.FAILED : Failure.UNAVAILABLE;
    }

    private boolean diagnose(BatonBuilder builder) {
        try (Inspector inspector = builder.inspect()) {
            List<Finding> checks = inspector.diagnose();
            add(Finding.ok("reachability", "the store answers"));
            checks.forEach(this::add);
            return true;
        } catch (StoreException e) {
            add(Finding.error(
                    "reachability",
                    String.valueOf(e.getMessage()),
                    "Check the URI's address and credentials, that the server runs, and that no firewall blocks it."));
            return false;
        }
    }

    private static Finding tryALock(BatonBuilder builder) throws InterruptedException {
        try (Baton baton = builder.connect()) {
            long start = System.nanoTime();
            baton.lock("baton-doctor:" + UUID.randomUUID())
                    .acquire(Duration.ofSeconds(5))
                    .close();
            return Finding.ok(TRIAL, "took " + Durations.format(Duration.ofNanos(System.nanoTime() - start)));
        } catch (BatonException e) {
            return Finding.error(TRIAL, String.valueOf(e.getMessage()), "Locks do not work until this is fixed.");
        }
    }

    /** Prints at once, because the test lock may first have to wait for the end of a pause. */
    private void add(Finding finding) {
        findings.add(finding);
        if (json) {
            return;
        }
        Style style = switch (finding.severity()) {
            case OK -> Style.GREEN;
            case WARNING -> Style.YELLOW;
            case ERROR -> Style.RED;
        };
        String severity = style.apply(String.format("%-8s", Formats.word(finding.severity())));
        Terminal.OUT.printf("%s %-20s %s%n", severity, finding.check(), Messages.clean(finding.detail()));
        if (!finding.advice().isEmpty()) {
            Terminal.OUT.printf("%29s %s%n", "->", Messages.clean(finding.advice()));
        }
        Terminal.OUT.flush();
    }
}
