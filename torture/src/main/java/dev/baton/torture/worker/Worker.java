package dev.baton.torture.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.baton.Baton;
import dev.baton.BatonBuilder;
import dev.baton.StoreException;
import dev.baton.StoreSetupException;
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
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Runs each activity on a thread of its own, and follows {@link Order}s until its input ends. */
public final class Worker {
    private static final int INTERRUPT_EVERY_MILLIS = 40;

    private final Shift shift;
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean interrupting;

    private Worker(Shift shift) {
        this.shift = shift;
    }

    public static void main(String[] arguments) throws IOException {
        Plan plan = new Gson().fromJson(arguments[0], Plan.class);
        Journal journal = new Journal(Path.of(plan.journal()), plan.originNanos());
        int status = 1;
        try {
            Worker worker = new Worker(new Shift(plan, journal));
            Resource resource = Resource.open(plan.resource(), plan.sabotage());
            // Loading the resource's driver under the first hold would keep everybody waiting.
            resource.peek();
            worker.start(Workload.of(plan, () -> connect(plan), resource));
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(worker::obey);
            System.err.println("Ending, because the runner has closed this worker's input");
            status = 0;
        } catch (Throwable e) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    /** Waits for the store: a killed worker's successor starts while the servers may still be recovering. */
    private static Baton connect(Plan plan) {
        BatonBuilder builder = Baton.builder()
                .store(plan.store())
                .lease(Duration.ofMillis(plan.leaseMillis()))
                .application(plan.worker());
        return Poll.until("the store", () -> {
            try {
                return Optional.of(builder.connect());
            } catch (StoreSetupException e) {
                throw e;
            } catch (StoreException e) {
                System.err.println("Not connected yet: " + e.getMessage());
                return Optional.empty();
            }
        });
    }

    private void start(Workload workload) {
        long skewMillis = System.currentTimeMillis() - shift.trueTime().toEpochMilli();
        shift.record(at -> new Connected(
                at, shift.worker(), workload.queued(), workload.raced(), Math.round(skewMillis / 1000.0)));
        for (Activity activity : workload.activities()) {
            Actor actor = new Actor(shift, threads.size());
            threads.add(new Thread(() -> actor.repeat(activity), "actor-" + threads.size()));
        }
        threads.forEach(Thread::start);
        Executors.newSingleThreadScheduledExecutor()
                .scheduleWithFixedDelay(this::interruptIfOrdered, 0, INTERRUPT_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void interruptIfOrdered() {
        if (interrupting) {
            threads.forEach(Thread::interrupt);
        }
    }

    private void obey(String line) {
        String[] words = line.split(" ", 2);
        switch (Order.valueOf(words[0])) {
            case LINGER -> shift.orderLingering(words[1]);
            case INTERRUPT -> interrupting = true;
            case CARRY_ON -> {
                interrupting = false;
                shift.endLingering();
            }
            case FINISH -> finish();
        }
    }

    private void finish() {
        shift.end();
        try {
            for (Thread thread : threads) {
                thread.join();
            }
            shift.record(at -> new Idle(at, shift.worker()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
