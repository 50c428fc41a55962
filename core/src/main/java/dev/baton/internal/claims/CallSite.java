package dev.baton.internal.claims;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.stream.Collectors;

/** Where user code asked for a hold. It keeps only a few frames, because a whole stack would be larger than the hold. */
public record CallSite(List<StackFrame> frames) {
    private static final int FRAMES = 3;

    public static CallSite ofCaller() {
        return new CallSite(StackWalker.getInstance()
                .walk(stack -> stack.dropWhile(frame -> frame.getClassName().startsWith("dev.baton.internal."))
                        .limit(FRAMES)
                        .toList()));
    }

    @Override
    public String toString() {
        return frames.stream().map(StackFrame::toString).collect(Collectors.joining(", called from "));
    }
}
