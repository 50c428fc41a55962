package dev.baton.cli.run;

import dev.baton.cli.common.Messages;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a signal end the wait for the lock, and later reach the command exactly once.
 *
 * <p>Ctrl-C goes to the whole process group, so the command has it already, and many programs take a second one as a
 * request to skip their clean-up. Java does not say who sent a signal. So an idle process, the probe, runs in the
 * same group. If the signal has killed the probe, the command has received it too.
 */
final class SignalRelay {
    private static final List<String> RELAYED = List.of("HUP", "INT", "TERM", "USR1", "USR2", "ALRM");
    private static final int SIGNALLED = 128;

    private final Thread waiter = Thread.currentThread();
    /** The numbers of the signals that have killed a probe. Handlers need not run in the order of their signals. */
    private final Set<Integer> groupSignals = new HashSet<>();

    private @Nullable Process command;
    private @Nullable Process probe;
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
        probe = startProbe();
        command = builder.start();
        return command;
    }

    synchronized boolean endedTheWait() {
        return received != null && command == null;
    }

    /** Returns the status to exit with, or ends this process with SIGINT. Only that makes a calling shell leave its loop or script. */
    synchronized int exitStatus(int status) throws ReflectiveOperationException, IOException {
        PosixSignal interrupt = new PosixSignal("INT");
        // The probe knows of a Ctrl-C even if its handler has not run yet.
        boolean interrupted = (probe != null && reachedGroup(probe, interrupt))
                || (received != null && received.number == interrupt.number);
        int result = command == null && received != null ? SIGNALLED + received.number : status;
        if (interrupted && result == SIGNALLED + interrupt.number) {
            interrupt.exitWith();
        }
        return result;
    }

    private synchronized void receive(PosixSignal signal) {
        received = signal;
        if (command == null || probe == null) {
            waiter.interrupt();
            return;
        }
        try {
            Process last = probe;
            probe = startProbe();
            boolean hasIt = reachedGroup(last, signal) && isInOurGroup(command);
            if (!hasIt && command.isAlive()) {
                signal.sendTo(command.pid());
            }
        } catch (IOException e) {
            Messages.print("Cannot pass on SIG" + signal.name + ": " + e);
        }
    }

    /** Ends a probe, and tells whether this signal had killed it before. A probe that got no signal exits with 0. */
    private boolean reachedGroup(Process probe, PosixSignal signal) throws IOException {
        probe.getOutputStream().close();
        groupSignals.add(probe.onExit().join().exitValue() - SIGNALLED);
        return groupSignals.remove(signal.number);
    }

    private static boolean isInOurGroup(Process process) {
        String ours = new ProcFiles(ProcessHandle.current().pid()).processGroup();
        return ours.equals(new ProcFiles(process.pid()).processGroup());
    }

    private static Process startProbe() throws IOException {
        return new ProcessBuilder("/bin/sh", "-c", "read -r _; exit 0").start();
    }
}
