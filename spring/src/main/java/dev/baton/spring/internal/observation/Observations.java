package dev.baton.spring.internal.observation;

import dev.baton.spring.internal.advice.AnnotatedMethod;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Starts observations in the application's registry, if it has one. They are tagged with the annotated method and never
 * with a lock's name, because names are too many for metrics and may contain customers' data.
 */
public final class Observations {
    private final Supplier<ObservationRegistry> registry;

    /** Advice is created before ordinary beans, so the registry is looked up at the first call. */
    public Observations(BeanFactory beans) {
        this.registry = SingletonSupplier.of(() ->
                beans.getBeanProvider(ObservationRegistry.class).getIfUnique(() -> ObservationRegistry.NOOP))::obtain;
    }

    /** Starts to observe a call of a {@code WithLock} method. Call this just before the wait for the lock. */
    public LockObservation startLock(Class<?> beanClass, Method method) {
        Observation parent = registry.get().getCurrentObservation();
        return new LockObservation(
                new Step(create("wait", beanClass, method).start()),
                () -> new Step(create("hold", beanClass, method)
                        .parentObservation(parent)
                        .start()));
    }

    /** Starts the observation {@code baton.method.STEP}. */
    public Step start(String step, AnnotatedMethod method) {
        return new Step(create(step, method.beanClass(), method.method()).start());
    }

    private Observation create(String step, Class<?> beanClass, Method method) {
        ObservationRegistry target = registry.get();
        if (target.isNoop()) {
            return Observation.NOOP;
        }
        String name = ClassUtils.getUserClass(beanClass).getSimpleName() + "." + method.getName();
        return Observation.createNotStarted("baton.method." + step, target)
                .contextualName("baton " + step + " " + name)
                .lowCardinalityKeyValue("method", name)
                .lowCardinalityKeyValue(Step.OUTCOME, "unknown");
    }
}
