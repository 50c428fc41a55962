package dev.baton.spring;

import dev.baton.spring.internal.name.NameHints;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Lets one call of a bean's method pass per period, across all instances. Use it against a double submit.
 *
 * <p>The period starts when a call passes, and is measured by the store's clock. Nothing has to be released, and the store
 * keeps nothing once the period is over. A cooldown is not a lock: a call that takes longer than the period can overlap
 * the next one. Add {@link WithLock} to prevent that.
 */
@Documented
@Reflective(NameHints.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface Cooldown {
    /** The name as a SpEL expression, such as {@code "'submit:' + #orderId"}. It must give exactly one name. */
    String value();

    /** How long further calls with this name are refused, such as {@code 5s} or {@code ${submit.period}}. */
    String period();

    /**
     * The exceptions, with their subclasses, that end the period at once so that the caller can try again. By default
     * none does, because work that fails may still have had its effect.
     */
    Class<? extends Throwable>[] resetOn() default {};

    /** What happens to a call during the period. A store that cannot answer always causes an exception. */
    WhenActive whenActive() default WhenActive.THROW;

    /** The answers to a call during the period. */
    enum WhenActive {
        /** Throws {@link CooldownActiveException}. */
        THROW,
        /** Returns without running the method, with the same result as {@link WithLock.WhenBusy#SKIP}. */
        SKIP
    }
}
