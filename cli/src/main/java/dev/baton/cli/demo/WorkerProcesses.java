package dev.baton.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.cli.common.Failure;
import dev.baton.cli.common.TempDirectory;
import dev.baton.support.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The {@link Worker} processes and their directory. Closing removes both, and so does Ctrl-C. */
final class WorkerProcesses implements AutoCloseable {
    private final TempDirectory temp = TempDirectory.create("baton-demo-");
    private final List<Process> workers = new ArrayList<>();
    private final List<PrintWriter> inputs = new ArrayList<>();
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    private int unanswered;
    private boolean closed;

    WorkerProcesses() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    Path directory() {
        return temp.path();
    }

    synchronized void startOne() throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-Dorg.sqlite.tmpdir=" + directory());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Worker.class.getName()));
        Process worker = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        workers.add(worker);
        inputs.add(new PrintWriter(worker.getOutputStream(), true, UTF_8));
        Threads.daemons("workers").newThread(() -> listen(worker)).start();
    }

    private void listen(Process worker) {
        BufferedReader output = worker.inputReader(UTF_8);
        try {
            // The JVM itself may print here too, if it was given options that log.
            output.lines().filter(line -> line.matches("\\d{1,2}( .*)?")).forEach(answers::add);
        } finally {
            answers.add(Failure.FAILED + " The worker with pid " + worker.pid() + " has ended too early");
        }
    }

    synchronized void sendToAll(String line) {
        inputs.forEach(input -> input.println(line));
        unanswered = inputs.size();
    }

    /** Tells whether all have answered, after waiting a moment for that. */
    boolean awaitAnswers() throws InterruptedException {
        for (; unanswered > 0; unanswered--) {
            String answer = answers.poll(100, TimeUnit.MILLISECONDS);
            if (answer == null) {
                return false;
            }
            String[] parts = answer.split(" ", 2);
            if (parts.length > 1) {
                throw new Failure(Integer.parseInt(parts[0]), wasCancelled() ? null : parts[1]);
            }
        }
        return true;
    }

    /** Ctrl-C reaches the workers too, and their error messages may arrive just before this JVM notices it. */
    private boolean wasCancelled() throws InterruptedException {
        Thread.sleep(200);
        synchronized (this) {
            return closed;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        inputs.forEach(PrintWriter::close);
        for (Process worker : workers) {
            worker.onExit()
                    .completeOnTimeout(worker, 15, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
        }
        temp.delete();
    }
}
