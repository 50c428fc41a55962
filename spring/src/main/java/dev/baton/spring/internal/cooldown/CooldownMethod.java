package dev.baton.spring.internal.cooldown;

import static org.springframework.util.Assert.isTrue;

import dev.baton.Baton;
import dev.baton.spring.Cooldown;
import dev.baton.spring.internal.advice.AnnotatedMethod;
import dev.baton.spring.internal.advice.ReturnKind;
import dev.baton.spring.internal.name.NameExpression;
import dev.baton.support.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;

/** One method's {@link Cooldown}, read and checked. */
public record CooldownMethod(
        AnnotatedMethod method,
        NameExpression expression,
        Duration period,
        List<Class<? extends Throwable>> resetOn,
        boolean skips,
        ReturnKind returnKind) {
    private static final String ONE_NAME = "a cooldown takes exactly one name";

    public static CooldownMethod of(AnnotatedMethod method, Cooldown cooldown, ConfigurableBeanFactory beans) {
        NameExpression expression = new NameExpression(cooldown.value(), method.method(), beans);
        isTrue(!expression.givesSeveral(), ONE_NAME);
        Duration period = Durations.parse(String.valueOf(beans.resolveEmbeddedValue(cooldown.period())));
        boolean skips = cooldown.whenActive() == Cooldown.WhenActive.SKIP;
        return new CooldownMethod(
                method, expression, period, List.of(cooldown.resetOn()), skips, ReturnKind.of(method, skips));
    }

    /** This sends no request. It throws if the period is not valid, or if the store has no cooldowns. */
    public void checkStoreSupport(Baton baton) {
        baton.cooldown("any", period);
    }

    String name(@Nullable Object[] arguments) {
        List<String> names = new ArrayList<>(1);
        try {
            expression.addNames(arguments, names);
            isTrue(names.size() == 1, ONE_NAME);
        } catch (IllegalArgumentException problem) {
            throw new IllegalArgumentException("@Cooldown on " + method + ": " + problem.getMessage(), problem);
        }
        return names.get(0);
    }

    boolean resetsOn(Throwable failure) {
        return resetOn.stream().anyMatch(type -> type.isInstance(failure));
    }
}
