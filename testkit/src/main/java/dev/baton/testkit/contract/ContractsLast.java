package dev.baton.testkit.contract;

import java.util.Comparator;
import org.junit.jupiter.api.ClassDescriptor;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;

/**
 * Runs test classes in the order of their names, so that the same ones overlap on every machine. Contracts run last,
 * because they must renew short leases on time. By then the JVM is warm, and the concurrent classes have finished.
 */
public final class ContractsLast implements ClassOrderer {
    @Override
    public void orderClasses(ClassOrdererContext context) {
        Comparator<Class<?>> contractsLast = Comparator.comparing(StoreContract.class::isAssignableFrom);
        context.getClassDescriptors()
                .sort(Comparator.comparing(ClassDescriptor::getTestClass, contractsLast.thenComparing(Class::getName)));
    }
}
