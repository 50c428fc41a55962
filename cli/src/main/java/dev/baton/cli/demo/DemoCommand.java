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

/** The same sale twice, by the same processes: without a lock, and with one. */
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
        try (Crew crew = new Crew()) {
            prepare(crew);
            Result unlocked = sale(crew, Mode.UNLOCKED);
            Result locked = sale(crew, Mode.LOCKED);
            print(new Report(locked.soldExactly(stock), stock, processes, threads, unlocked, locked));
            return locked.soldExactly(stock) ? 0 : Failure.FAILED;
        }
    }

    private void prepare(Crew crew) throws IOException, InterruptedException {
        Optional<String> chosen = store.chosenUri();
        Worker.Setup setup = new Worker.Setup(
                chosen.orElseGet(() -> StoreOptions.sqlite(crew.directory().resolve("locks.db"))),
                store.namespace(),
                lease.lease().toMillis(),
                "baton-demo:" + UUID.randomUUID(),
                crew.directory().toString(),
                threads);
        // Connecting here first reports a wrong URI, or the wait for a guard, once instead of once a worker.
        setup.builder().connect().close();
        Terminal.ERR.printf(
                "Selling a stock of %s from %d x %d threads in separate JVMs, with the lock in %s%n",
                Result.count(stock), processes, threads, chosen.isPresent() ? "your store" : "a temporary SQLite file");
        for (int i = 0; i < processes; i++) {
            crew.hire();
        }
        crew.tellAll(new Gson().toJson(setup));
        while (!crew.awaitAnswers()) {
            // Selling starts only when all are connected, so that they really compete.
        }
    }

    private Result sale(Crew crew, Mode mode) throws IOException, InterruptedException {
        try (Shelf shelf = new Shelf(crew.directory(), mode);
                ProgressBar progress = new ProgressBar(mode.label, stock)) {
            shelf.setLeft(stock);
            long start = System.nanoTime();
            crew.tellAll(mode.name());
            do {
                progress.show(
                        stock - shelf.left(),
                        Result.count(shelf.sold()) + " sold, " + Result.count(shelf.left()) + " left");
            } while (!crew.awaitAnswers());
            return Result.of(shelf, stock, System.nanoTime() - start);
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
