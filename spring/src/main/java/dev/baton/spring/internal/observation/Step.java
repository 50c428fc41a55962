package dev.baton.spring.internal.observation;

import io.micrometer.observation.Observation;
import java.util.concurrent.CompletionException;

/** One running observation, which ends with an outcome. */
public record Step(Observation observation) {
    static final String OUTCOME = "outcome";

    /** Makes this the parent of the spans that this thread starts, until the scope is closed. */
    public Observation.Scope openScope() {
        return observation.openScope();
    }

    public void stop(String outcome) {
        observation.lowCardinalityKeyValue(OUTCOME, outcome).stop();
    }

    public void stop(String outcome, Throwable failure) {
        observation.error(unwrap(failure));
        stop(outcome);
    }

    static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
