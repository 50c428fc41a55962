package dev.baton.torture.check;

import dev.baton.torture.history.Event.Finished;
import dev.baton.torture.history.Event.Misbehaved;
import dev.baton.torture.history.History;
import dev.baton.torture.history.Span;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Applies every {@link Rule}. */
public final class Checker {
    private Checker() {}

    /** Returns the violations in the history of a run that has ended, earliest first. */
    public static List<Violation> check(History history, Duration lease) {
        List<Violation> found = new ArrayList<>();
        for (List<Span> spans : history.spansByName().values()) {
            found.addAll(HoldRules.overlaps(spans));
            found.addAll(HoldRules.fallingTokens(spans));
        }
        found.addAll(EffectRules.lostWrites(history));
        found.addAll(EffectRules.repeatedTicks(history));
        found.addAll(EffectRules.earlyLatches(history));
        found.addAll(new Progress(lease).violations(history));
        history.all(Misbehaved.class)
                .map(event -> Violation.of(Rule.BEHAVIOUR, event.at(), List.of(event.worker() + ": " + event.what())))
                .forEach(found::add);
        history.all(Finished.class)
                .filter(end -> !end.leftovers().isEmpty())
                .map(end -> Violation.of(Rule.LEFTOVERS, end.at(), end.leftovers()))
                .forEach(found::add);
        found.sort(Comparator.comparingLong(Violation::at));
        return found;
    }
}
