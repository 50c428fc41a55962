package dev.baton.internal.claims;

import java.lang.StackWalker.StackFrame;
import java.util.stream.Collectors;

/** Where user code asked for a hold. A whole stack would be larger than the hold, so this is a short, shared text. */
public record CallSite(String text) {
    private static final int FRAMES = 2;

    public static CallSite ofCaller() {
        String text = StackWalker.getInstance()
                .walk(stack -> stack.dropWhile(frame -> frame.getClassName().startsWith("dev.baton.internal."))
                        .limit(FRAMES)
                        .map(StackFrame::toString)
                        .collect(Collectors.joining(", called from ")));
        return new CallSite(text.intern());
    }

    @Override
    public String toString() {
        return text;
    }
}
