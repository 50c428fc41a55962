package dev.baton.cli.demo;

import com.google.gson.Gson;
import dev.baton.cli.common.Failure;
import dev.baton.cli.common.Json;
import dev.baton.cli.common.LeaseOption;
import dev.baton.cli.common.StoreOptions;
import dev.baton.terminal.ProgressBar;
import dev.baton.terminal.Table;
import dev.baton.terminal.Terminal;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the same sale twice with the same processes: first without a lock, and then with one. */
@Command(
        name = "demo",
        description = {
            "Sell one stock from several processes, without a lock and then with Baton.",
            "It needs no server, and exits 0 only if the locked sale sold exactly the stock."
        },
        footer = {"  baton demo", "  baton demo --store redis://127.0.0.1:6379 --stock 20000 --json"})
public final class DemoCommand implements Callable<Integer> {
    @Option(names = "--stock", paramLabel = "N", description = "The units on sale. Default: 5000.")
    private int stock = 5_000;

    @Option(names = "--processes", paramLabel = "N", description = "The JVMs that sell. Default: 3.")
    private int processes = 3;

    @Option(names = "--threads", paramLabel = "N", description = "The threads in each. Default: 16.")
    private int threads = 16;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Mixin
    private final StoreOptions store = new StoreOptions();

    @Mixin
    private final LeaseOption lease = new LeaseOption();

    record Report(boolean ok, int stock, int processes, int threads, Result unlocked, Result locked) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        requireWithin("--stock", stock, 1_000_000);
        requireWithin("--processes", processes, 32);
        requireWithin("--threads", threads, 256);
        try (WorkerProcesses workers = new WorkerProcesses()) {
            prepare(workers);
            Result unlocked = sale(workers, Mode.UNLOCKED);
            Result locked = sale(workers, Mode.LOCKED);
            print(new Report(locked.soldExactly(stock), stock, processes, threads, unlocked, locked));
            return locked.soldExactly(stock) ? 0 : Failure.FAILED;
        }
    }

    private void prepare(WorkerProcesses workers) throws IOException, InterruptedException {
        Optional<String> chosen = store.chosenUri();
        Worker.Setup setup = new Worker.Setup(
                chosen.orElseGet(() -> StoreOptions.sqlite(workers.directory().resolve("locks.db"))),
                store.namespace(),
                lease.lease().toMillis(),
                "baton-demo:" + UUID.randomUUID(),
                workers.directory().toString(),
                threads);
        // Connecting here first reports a wrong URI, or the wait for a guard, once, and not for each worker.
        setup.builder().connect().close();
        Terminal.ERR.printf(
                "Selling a stock of %s from %d x %d threads in separate JVMs, with the lock in %s%n",
                Result.count(stock), processes, threads, chosen.isPresent() ? "your store" : "a temporary SQLite file");
        for (int i = 0; i < processes; i++) {
            workers.startOne();
        }
        workers.sendToAll(new Gson().toJson(setup));
        while (!workers.awaitAnswers()) {
            // Selling starts only when all are connected, so that they really compete.
        }
    }

    private Result sale(WorkerProcesses workers, Mode mode) throws IOException, InterruptedException {
        try (StockFiles files = new StockFiles(workers.directory(), mode);
                ProgressBar progress = new ProgressBar(mode.label, stock)) {
            files.setLeft(stock);
            long start = System.nanoTime();
            workers.sendToAll(mode.name());
            do {
                progress.show(
                        stock - files.left(),
                        Result.count(files.sold()) + " sold, " + Result.count(files.left()) + " left");
            } while (!workers.awaitAnswers());
            return Result.of(files, stock, System.nanoTime() - start);
        }
    }

    private void print(Report report) {
        if (json) {
            Json.print(report);
        } else {
            Table table = Result.table();
            report.unlocked().addTo(table, Mode.UNLOCKED, stock);
            report.locked().addTo(table, Mode.LOCKED, stock);
            Terminal.OUT.println();
            table.print();
            Terminal.OUT.println(
                    "\nWith Baton, the sale " + (report.ok() ? "sold" : "did NOT sell") + " exactly the stock.");
        }
        Terminal.OUT.flush();
    }

    private static void requireWithin(String option, int value, int most) {
        if (value < 1 || value > most) {
            throw new Failure(Failure.USAGE, option + " must be from 1 to " + Result.count(most) + ", but is " + value);
        }
    }
}
