package dev.baton.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.DistributedLock;
import dev.baton.cli.common.Failure;
import dev.baton.cli.common.Logging;
import dev.baton.cli.common.Messages;
import dev.baton.support.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;

/**
 * One selling process. It reads its {@link Setup} and then one {@link Mode} on each line. It answers each line with an exit status
 * and, if that is not 0, a message. It ends with its input, so it never outlives the demo.
 */
final class Worker {
    private static final Duration LOCK_WAIT = Duration.ofMinutes(1);

    /** Sent over stdin, because a command line would show the URI's password to every user of the machine. */
    record Setup(String uri, String namespace, long leaseMillis, String lock, String directory, int threads) {
        BatonBuilder builder() {
            return Baton.builder()
                    .store(uri)
                    .namespace(namespace)
                    .lease(Duration.ofMillis(leaseMillis))
                    .application("baton demo");
        }
    }

    private final Setup setup;
    private final DistributedLock lock;
    private final CompletionService<Boolean> sellers;

    private Worker(Setup setup, Baton baton) {
        this.setup = setup;
        this.lock = baton.lock(setup.lock());
        this.sellers = new ExecutorCompletionService<>(
                Executors.newFixedThreadPool(setup.threads(), Threads.daemons("seller")));
    }

    public static void main(String[] args) throws IOException {
        Logging.silence();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        String first = in.readLine();
        if (first == null) {
            return;
        }
        try {
            Setup setup = new Gson().fromJson(first, Setup.class);
            Messages.hidePasswordsOf(setup.uri());
            Baton baton = setup.builder().connect();
            // On Ctrl-C too, this withdraws the claims, so that nothing stays in the store.
            Runtime.getRuntime().addShutdownHook(new Thread(baton::close));
            Worker worker = new Worker(setup, baton);
            System.out.println(0);
            in.lines()
                    .map(Mode::valueOf)
                    .forEach(mode -> Threads.daemons("sale")
                            .newThread(() -> worker.sale(mode))
                            .start());
        } catch (RuntimeException e) {
            answer(e);
        }
        System.exit(0);
    }

    private void sale(Mode mode) {
        try (StockFiles files = new StockFiles(Path.of(setup.directory()), mode)) {
            for (int i = 0; i < setup.threads(); i++) {
                sellers.submit(() -> sellOut(files, mode));
            }
            for (int i = 0; i < setup.threads(); i++) {
                sellers.take().get();
            }
            System.out.println(0);
        } catch (ExecutionException e) {
            answer(e.getCause() == null ? e : e.getCause());
        } catch (IOException | InterruptedException e) {
            answer(e);
        }
    }

    private boolean sellOut(StockFiles files, Mode mode) throws IOException, InterruptedException {
        boolean sold = true;
        while (sold) {
            long asked = System.nanoTime();
            sold = mode == Mode.LOCKED
                    ? lock.call(LOCK_WAIT, hold -> files.sell(System.nanoTime() - asked))
                    : files.sell(0);
        }
        return true;
    }

    private static void answer(Throwable problem) {
        Failure failure = Failure.of(problem);
        System.out.println(failure.status() + " " + Messages.clean(String.valueOf(failure.getMessage())));
    }
}
