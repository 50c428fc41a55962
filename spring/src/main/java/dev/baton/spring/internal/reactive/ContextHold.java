package dev.baton.spring.internal.reactive;

import dev.baton.Hold;
import dev.baton.spring.internal.advice.Protection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * The hold of an annotated method, as the Reactor context carries it to the transactions inside.
 *
 * @param passedDatabase whether one of those has had the database lock, so that no earlier holder can still commit
 */
record ContextHold(Hold hold, Protection protection, AtomicBoolean passedDatabase) {
    static Context add(Context context, Hold hold, Protection protection) {
        if (!protection.guardsRows()) {
            return context;
        }
        ContextHold added = new ContextHold(hold, protection, new AtomicBoolean());
        return context.put(
                ContextHold.class,
                Stream.concat(all(context).stream(), Stream.of(added)).toList());
    }

    static List<ContextHold> all(ContextView context) {
        return context.<List<ContextHold>>getOrEmpty(ContextHold.class).orElse(List.of());
    }
}
