package dev.baton.cli.inspect;

import dev.baton.cli.common.Failure;
import dev.baton.cli.common.Formats;
import dev.baton.cli.common.Json;
import dev.baton.cli.common.Messages;
import dev.baton.cli.common.StoreOptions;
import dev.baton.inspect.Inspector;
import dev.baton.inspect.JobInfo;
import dev.baton.inspect.LatchInfo;
import dev.baton.inspect.LockInfo;
import dev.baton.terminal.Style;
import dev.baton.terminal.Table;
import dev.baton.terminal.Terminal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists a namespace in batches, so that its memory does not grow with the number of names. */
@Command(
        name = "ls",
        description = "List the locks that are held or waited for, the latches and the jobs.",
        footer = {"  baton ls", "  baton ls stock:", "  baton ls --json | jq -r '.locks[].name'"})
public final class LsCommand implements Runnable {
    private static final int BATCH = 5_000;

    @Parameters(arity = "0..1", paramLabel = "PREFIX", description = "List only the names that start with this.")
    private String prefix = "";

    @Option(names = "--json", description = "Print JSON, with every holder and waiter.")
    private boolean json;

    @Mixin
    private final StoreOptions store = new StoreOptions();

    private boolean printedAny;

    @Override
    public void run() {
        try (Inspector inspector = store.inspect()) {
            if (json) {
                printArray("{\"locks\": [", inspector.locks(prefix), LockInfo::name);
                printArray("], \"latches\": [", inspector.latches(prefix), LatchInfo::name);
                printArray("], \"jobs\": [", inspector.jobs(prefix), JobInfo::name);
                Terminal.OUT.println("]}");
            } else {
                printTables(inspector);
            }
        }
    }

    private void printTables(Inspector inspector) {
        printTable(Formats.lockTable(), inspector.locks(prefix), LockInfo::name, Formats::addLock);
        printTable(
                new Table("LATCH", "REMAINING"),
                inspector.latches(prefix),
                LatchInfo::name,
                (table, latch) -> table.add(Style.PLAIN, latch.name(), latch.remaining() + " of " + latch.count()));
        printTable(
                new Table("JOB", "LAST RUN"),
                inspector.jobs(prefix),
                JobInfo::name,
                (table, job) -> table.add(Style.PLAIN, job.name(), Formats.run(job.lastRun())));
        if (!printedAny) {
            Messages.print("No locks, latches or jobs" + (prefix.isEmpty() ? "" : " with that prefix")
                    + " in the namespace " + store.namespace()
                    + (prefix.endsWith("*") ? ". A prefix is not a pattern: leave out the *" : ""));
        }
    }

    private <T> void printTable(Table table, Stream<T> items, Function<T, String> name, BiConsumer<Table, T> addRow) {
        boolean[] needsGap = {printedAny};
        inBatches(items, name, batch -> {
            Terminal.OUT.print(needsGap[0] ? "\n" : "");
            needsGap[0] = false;
            batch.forEach(item -> addRow.accept(table, item));
            table.print();
            printedAny = true;
        });
    }

    private <T> void printArray(String opening, Stream<T> items, Function<T, String> name) {
        Terminal.OUT.print(opening);
        printedAny = false;
        inBatches(
                items,
                name,
                batch -> batch.forEach(item -> {
                    Terminal.OUT.print((printedAny ? ",\n  " : "\n  ") + Json.line(item));
                    printedAny = true;
                }));
        Terminal.OUT.print(printedAny ? "\n" : "");
    }

    /** Each batch is sorted, so a listing of everyday size is in order. */
    private static <T> void inBatches(Stream<T> items, Function<T, String> name, Consumer<List<T>> print) {
        List<T> batch = new ArrayList<>();
        Runnable flush = () -> {
            batch.sort(Comparator.comparing(name));
            print.accept(batch);
            batch.clear();
            if (Terminal.OUT.checkError()) {
                throw new Failure(Failure.FAILED, null); // The reader has closed the pipe, as head(1) does.
            }
        };
        items.forEach(item -> {
            batch.add(item);
            if (batch.size() == BATCH) {
                flush.run();
            }
        });
        if (!batch.isEmpty()) {
            flush.run();
        }
    }
}
