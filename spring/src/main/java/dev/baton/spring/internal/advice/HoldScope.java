package dev.baton.spring.internal.advice;

import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** The holds of the annotated methods that this thread is inside. */
public final class HoldScope {
    private static final ThreadLocal<@Nullable Frame> INNERMOST = new ThreadLocal<>();

    /** One method's hold. It is detached if it is async, so that the engine does not know it to be this thread's. */
    public record Frame(
            Hold hold, boolean detached, @Nullable Frame outer) {}

    private HoldScope() {}

    public static @Nullable Object proceed(MethodInvocation invocation, Hold hold, boolean detached) throws Throwable {
        Frame outer = INNERMOST.get();
        INNERMOST.set(new Frame(hold, detached, outer));
        try {
            return invocation.proceed();
        } finally {
            INNERMOST.set(outer);
        }
    }

    public static Hold innermost() {
        Frame frame = INNERMOST.get();
        if (frame == null) {
            throw new IllegalStateException("This thread is in no @WithLock or @RunOnce method. "
                    + "Such a method has its hold only when it is called through its bean's proxy");
        }
        return frame.hold;
    }

    public static List<Hold> all() {
        List<Hold> holds = new ArrayList<>();
        for (Frame frame = INNERMOST.get(); frame != null; frame = frame.outer) {
            holds.add(frame.hold);
        }
        return holds;
    }

    /** Returns the innermost method whose hold, lost or not, already gives what is wanted. */
    public static @Nullable Frame covering(List<String> names, boolean exclusive) {
        for (Frame frame = INNERMOST.get(); frame != null; frame = frame.outer) {
            if ((frame.hold.isExclusive() || !exclusive)
                    && frame.hold.tokens().keySet().containsAll(names)) {
                return frame;
            }
        }
        return null;
    }

    public static void refuseWaitForItself(String name) {
        Frame frame = covering(List.of(name), false);
        if (frame != null && frame.detached) {
            throw new IllegalStateException("This thread is in a method that holds " + Names.quote(name)
                    + " until its stage completes, and would wait for itself. Only a @WithLock method that needs"
                    + " nothing more can share that hold");
        }
    }

    public static void requireValid(Hold hold, String consequence) {
        if (!hold.isValid()) {
            String names = hold.tokens().keySet().stream().map(Names::quote).collect(Collectors.joining(", "));
            throw new LockLostException("The hold of " + names + " was lost, so " + consequence);
        }
    }
}
