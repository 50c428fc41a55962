package dev.baton.cli.run;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** The JDK's only way to handle a signal, {@code sun.misc.Signal}. Using it directly causes a compiler warning that cannot be suppressed. */
final class PosixSignal {
    final String name;
    final int number;

    private final Class<?> type;
    private final Class<?> handlerType;
    private final Object signal;

    /** Creates the signal of a name such as {@code TERM}. */
    PosixSignal(String name) throws ReflectiveOperationException {
        this.name = name;
        this.type = Class.forName("sun.misc.Signal");
        this.handlerType = Class.forName("sun.misc.SignalHandler");
        this.signal = type.getConstructor(String.class).newInstance(name);
        this.number = (Integer) type.getMethod("getNumber").invoke(signal);
    }

    /** Runs the action on a new thread each time. A signal that was already ignored, as under nohup, stays ignored. */
    void onEach(Runnable action) throws ReflectiveOperationException {
        MethodHandle run = MethodHandles.publicLookup()
                .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                .bindTo(action);
        Object handler =
                MethodHandleProxies.asInterfaceInstance(handlerType, MethodHandles.dropArguments(run, 0, type));
        Object ignore = handlerType.getField("SIG_IGN").get(null);
        if (handle(handler).equals(ignore)) {
            handle(ignore);
        }
    }

    /** Ends this process as if it had never handled the signal. */
    void exitWith() throws ReflectiveOperationException, IOException {
        handle(handlerType.getField("SIG_DFL").get(null));
        sendTo(ProcessHandle.current().pid());
    }

    void sendTo(long pid) throws IOException {
        new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + pid)
                .start()
                .onExit()
                .join();
    }

    private Object handle(Object handler) throws ReflectiveOperationException {
        return type.getMethod("handle", type, handlerType).invoke(null, signal, handler);
    }
}
