package dev.baton.torture.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.StoreUnavailableException;
import dev.baton.testkit.Poll;
import dev.baton.torture.history.Event.Connected;
import dev.baton.torture.history.Event.Idle;
import dev.baton.torture.history.Journal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Runs each activity on a thread of its own, and follows {@link WorkerCommand}s until its input ends. */
public final class Worker {
    private static final long INTERRUPT_EVERY_NANOS = 40_000_000;

    private final WorkerState state;
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean interrupting;

    private Worker(WorkerState state) {
        this.state = state;
    }

    public static void main(String[] arguments) throws IOException {
        Plan plan = new Gson().fromJson(arguments[0], Plan.class);
        Journal journal = new Journal(Path.of(plan.journal()), plan.originNanos());
        int status = 1;
        try {
            Worker worker = new Worker(new WorkerState(plan, journal));
            worker.state.host.interceptLog();
            Resource resource = Resource.open(plan.resource(), plan.sabotage());
            // Loading the resource's driver under the first hold would keep everybody waiting.
            resource.peek();
            worker.start(Workload.of(plan, () -> worker.connect(plan), resource));
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(worker::execute);
            System.err.println("Ending, because the runner has closed this worker's input");
            status = 0;
        } catch (Throwable e) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    /** Waits for the store: a killed worker's successor starts while the servers may still be recovering. */
    private Baton connect(Plan plan) {
        BatonBuilder builder = Baton.builder()
                .store(plan.store())
                .lease(Duration.ofMillis(plan.leaseMillis()))
                .application(plan.worker())
                .listener(state.host);
        return Poll.until("the store", () -> {
            try {
                return Optional.of(builder.connect());
            } catch (StoreUnavailableException e) {
                System.err.println("Not connected yet: " + e.getMessage());
                return Optional.empty();
            }
        });
    }

    private void start(Workload workload) {
        long skewMillis = System.currentTimeMillis() - state.trueTime().toEpochMilli();
        state.record(at -> new Connected(
                at, state.worker(), workload.queued(), workload.raced(), Math.round(skewMillis / 1000.0)));
        for (Activity activity : workload.activities()) {
            WorkerThread thread = new WorkerThread(state, threads.size());
            threads.add(new Thread(() -> thread.repeat(activity), "thread-" + threads.size()));
        }
        threads.forEach(Thread::start);
        new Thread(this::interruptWhenTold, "interrupter").start();
    }

    private void interruptWhenTold() {
        while (true) {
            LockSupport.parkNanos(INTERRUPT_EVERY_NANOS);
            if (interrupting) {
                threads.forEach(Thread::interrupt);
            }
        }
    }

    private void execute(String line) {
        String[] words = line.split(" ", 2);
        switch (WorkerCommand.valueOf(words[0])) {
            case KEEP_HOLD -> state.keepNextHold(words[1]);
            case INTERRUPT -> interrupting = true;
            case BLOCK_LISTENER -> state.host.blockListener();
            case BLOCK_LOG -> state.host.blockLog();
            case FILL_HEAP -> state.host.fillHeap(Duration.ofMillis(Long.parseLong(words[1])));
            case RESUME -> {
                state.host.unblock();
                interrupting = false;
                state.stopKeeping();
            }
            case FINISH -> finish();
        }
    }

    private void finish() {
        state.end();
        try {
            for (Thread thread : threads) {
                thread.join();
            }
            state.record(at -> new Idle(at, state.worker()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
