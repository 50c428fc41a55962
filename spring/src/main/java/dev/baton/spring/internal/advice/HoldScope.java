package dev.baton.spring.internal.advice;

import dev.baton.Hold;
import dev.baton.LockLostException;
import dev.baton.spring.internal.advice.ThreadHold.Origin;
import dev.baton.support.Names;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** The holds that this thread works under, the latest first. */
public final class HoldScope {
    private static final ThreadLocal<Deque<ThreadHold>> HOLDS = ThreadLocal.withInitial(ArrayDeque::new);

    private HoldScope() {}

    public static ThreadHold enter(Hold hold, Origin origin, Protection protection) {
        ThreadHold entered = new ThreadHold(hold, origin, protection);
        removeLeft();
        HOLDS.get().push(entered);
        return entered;
    }

    /** Looks only at the ends, so that a thread with very many holds pays little for each. */
    static void removeLeft() {
        Deque<ThreadHold> holds = HOLDS.get();
        while (!holds.isEmpty() && holds.getFirst().hasLeft()) {
            holds.removeFirst();
        }
        while (!holds.isEmpty() && holds.getLast().hasLeft()) {
            holds.removeLast();
        }
    }

    /** Runs an annotated method under its hold, which is async if it belongs to no thread. */
    public static @Nullable Object proceed(MethodInvocation invocation, Hold hold, boolean async) throws Throwable {
        ThreadHold entered = enter(hold, async ? Origin.ASYNC_METHOD : Origin.METHOD, Protection.FULL);
        try {
            return invocation.proceed();
        } finally {
            entered.leave();
        }
    }

    /** Returns the hold of the innermost annotated method. */
    public static Hold innermost() {
        ThreadHold method = find(ThreadHold::isMethod);
        if (method == null) {
            throw new IllegalStateException("This thread is in no @WithLock or @RunOnce method. "
                    + "Such a method has its hold only when it is called through its bean's proxy");
        }
        return method.hold;
    }

    /** Returns the holds that guard this thread's transactions. */
    public static List<ThreadHold> guarding() {
        Deque<ThreadHold> holds = HOLDS.get();
        if (holds.isEmpty()) {
            return List.of();
        }
        holds.removeIf(ThreadHold::hasLeft);
        return holds.stream().filter(held -> held.protection.guardsRows()).toList();
    }

    /** Returns the innermost annotated method whose hold, lost or not, already gives what is wanted. */
    public static @Nullable ThreadHold methodCovering(List<String> names, boolean exclusive) {
        return find(held -> held.isMethod() && held.covers(names, exclusive));
    }

    /** Tells whether the thread has this name only under the promise that it guards no rows. */
    public static boolean hasOnlyUnguarded(String name) {
        Predicate<ThreadHold> named = held -> held.covers(List.of(name), false);
        return find(named) != null && find(named.and(held -> held.protection.guardsRows())) == null;
    }

    public static void refuseWaitForItself(String name) {
        if (find(held -> held.origin == Origin.ASYNC_METHOD && held.covers(List.of(name), false)) != null) {
            throw new IllegalStateException("This thread is in a method that holds " + Names.quote(name)
                    + " until its result completes, so it would wait for itself. Only a @WithLock method that needs"
                    + " no other name can share that hold");
        }
    }

    private static @Nullable ThreadHold find(Predicate<ThreadHold> wanted) {
        for (ThreadHold held : HOLDS.get()) {
            if (!held.hasLeft() && wanted.test(held)) {
                return held;
            }
        }
        return null;
    }

    public static void requireValid(Hold hold, String consequence) {
        if (!hold.isValid()) {
            String names = hold.tokens().keySet().stream().map(Names::quote).collect(Collectors.joining(", "));
            throw new LockLostException("The hold of " + names + " was lost, so " + consequence);
        }
    }
}
