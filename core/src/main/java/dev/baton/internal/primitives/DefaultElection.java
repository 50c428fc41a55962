package dev.baton.internal.primitives;

import dev.baton.Candidacy;
import dev.baton.Election;
import dev.baton.Hold;
import dev.baton.Owner;
import dev.baton.internal.claims.LockSpec;
import dev.baton.internal.codec.Label;
import dev.baton.internal.engine.Engine;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** The leader is whoever holds the name. */
public record DefaultElection(Engine engine, LockSpec spec) implements Election {

    @Override
    public Candidacy stand(Consumer<Hold> onElected, Runnable onDeposed) {
        Objects.requireNonNull(onElected, "onElected");
        Objects.requireNonNull(onDeposed, "onDeposed");
        return new DefaultCandidacy(engine, spec, onElected, onDeposed).start();
    }

    @Override
    public Optional<Owner> leader() {
        return engine.calls().once(() -> engine.store().inspect(spec.name())).stream()
                .filter(stored -> stored.grant() != 0 && !stored.revoked())
                .map(stored -> Label.read(stored.claim().label()))
                .filter(label -> label.kind() == spec.kind())
                .map(Label::owner)
                .findFirst();
    }
}
