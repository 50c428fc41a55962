package dev.baton.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.testkit.Child;
import dev.baton.testkit.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Clients that each run in a JVM of their own, and are told through their standard input when to run a round. */
final class ProcessClients implements Clients {
    private static final Workload WORKLOAD = Workload.PROCESSES;
    private static final String READY = "Connected";

    private final List<Child> workers = new ArrayList<>();
    private int round;

    ProcessClients(Contender contender, String uri, String dataUri) {
        List<String> command = ChildJvm.command(
                List.of("-XX:TieredStopAtLevel=4", "-Xms256m"),
                ProcessClients.class.getName(),
                contender.name(),
                uri,
                dataUri);
        try {
            // One at a time: JVMs that start together on few cores can run into the libraries' connection timeouts.
            while (workers.size() < WORKLOAD.clients) {
                Child worker = Child.start(command);
                workers.add(worker);
                worker.awaitLine(READY);
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public Counts run(Duration length, double arrivalsPerSecond) {
        String tag = "Round-" + ++round + ":";
        workers.forEach(worker -> worker.send(tag + " " + length));
        LockSupport.parkNanos(length.toNanos()); // Waiting for a line polls, which would take from the workers' cores.
        Counts total = new Counts();
        workers.forEach(worker -> total.add(Counts.decode(worker.awaitLine(tag).substring(tag.length()))));
        return total;
    }

    @Override
    public void close() {
        workers.forEach(Child::close);
    }

    /** Runs one worker. */
    public static void main(String[] args) throws IOException {
        Contender contender = Contender.valueOf(args[0]);
        Clients clients =
                new LocalClients(WORKLOAD, 1, contender.toString(), () -> contender.connect(args[1]), args[2]);
        System.out.println(READY);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (clients) {
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                String[] tagAndLength = line.split(" ", 2);
                System.out.println(tagAndLength[0]
                        + clients.run(Duration.parse(tagAndLength[1]), 0).encode());
            }
        }
    }
}
