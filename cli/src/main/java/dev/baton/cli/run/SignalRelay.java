package dev.baton.cli.run;

import dev.baton.terminal.Terminal;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a signal end the wait for the lock, and later reach the command exactly once.
 *
 * <p>Ctrl-C goes to the whole process group, so the command has it already, and many programs take a second one as the
 * order to skip their clean-up. Java does not say who sent a signal. An idle process in the same group stands witness
 * instead: if the signal killed it, the command had it too.
 */
final class SignalRelay {
    private static final List<String> RELAYED = List.of("HUP", "INT", "TERM", "USR1", "USR2", "ALRM");
    private static final int SIGNALLED = 128;

    private final Thread waiter = Thread.currentThread();
    /** The numbers of the signals that have killed a witness. Handlers need not run in the order of their signals. */
    private final Set<Integer> witnessed = new HashSet<>();

    private @Nullable Process command;
    private @Nullable Process witness;
    private @Nullable PosixSignal received;

    private SignalRelay() {}

    /** From now until the command starts, a signal interrupts the calling thread. */
    static SignalRelay install() throws ReflectiveOperationException {
        SignalRelay relay = new SignalRelay();
        for (String name : RELAYED) {
            PosixSignal signal = new PosixSignal(name);
            signal.onEach(() -> relay.receive(signal));
        }
        return relay;
    }

    /** Starts the command, unless a signal came first. */
    synchronized Process start(ProcessBuilder builder) throws IOException, InterruptedException {
        if (received != null) {
            throw new InterruptedException();
        }
        witness = newWitness();
        command = builder.start();
        return command;
    }

    synchronized boolean endedTheWait() {
        return received != null && command == null;
    }

    /** Returns the status to exit with, or dies of SIGINT: only that makes a calling shell leave its loop or script. */
    synchronized int exitStatus(int status) throws ReflectiveOperationException, IOException {
        PosixSignal interrupt = new PosixSignal("INT");
        // The witness knows of a Ctrl-C even if its handler has not run yet.
        boolean interrupted = (witness != null && hasHad(witness, interrupt))
                || (received != null && received.number == interrupt.number);
        int result = command == null && received != null ? SIGNALLED + received.number : status;
        if (interrupted && result == SIGNALLED + interrupt.number) {
            interrupt.dieOf();
        }
        return result;
    }

    private synchronized void receive(PosixSignal signal) {
        received = signal;
        if (command == null || witness == null) {
            waiter.interrupt();
            return;
        }
        try {
            Process last = witness;
            witness = newWitness();
            boolean hasIt = hasHad(last, signal) && isInOurGroup(command);
            if (!hasIt && command.isAlive()) {
                signal.sendTo(command.pid());
            }
        } catch (IOException e) {
            Terminal.note("Cannot pass on SIG" + signal.name + ": " + e);
        }
    }

    /** Dismisses a witness, which exits with 0 unless a signal came first. */
    private boolean hasHad(Process witness, PosixSignal signal) throws IOException {
        witness.getOutputStream().close();
        witnessed.add(witness.onExit().join().exitValue() - SIGNALLED);
        return witnessed.remove(signal.number);
    }

    private static boolean isInOurGroup(Process process) {
        String ours = new ProcFiles(ProcessHandle.current().pid()).processGroup();
        return ours.equals(new ProcFiles(process.pid()).processGroup());
    }

    private static Process newWitness() throws IOException {
        return new ProcessBuilder("/bin/sh", "-c", "read -r _; exit 0").start();
    }
}
