package dev.baton.testservers;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** Carries out {@link Needs}. */
final class NeedsCondition implements ExecutionCondition {
    private static final String REQUIRE_ALL = "BATON_REQUIRE_ALL_SERVERS";

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return AnnotationSupport.findAnnotation(context.getElement(), Needs.class)
                .map(Needs::value)
                .filter(program -> !program.isInstalled())
                .map(NeedsCondition::skipOrFail)
                .orElse(ConditionEvaluationResult.enabled("No server is missing"));
    }

    private static ConditionEvaluationResult skipOrFail(Program program) {
        if (System.getenv(REQUIRE_ALL) != null) {
            throw new IllegalStateException(REQUIRE_ALL + " is set, and " + program.missing());
        }
        return ConditionEvaluationResult.disabled(program.missing());
    }
}
