package dev.baton.internal.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * Java 17 keeps a strong reference to the last record class whose generated methods it has linked (JDK-8078641). If that
 * is one of Baton's, the class loader of an application that has been undeployed is never collected.
 */
public final class RecordMethodCache {
    private RecordMethodCache() {}

    /** Links the same methods for a class of the JDK, which then takes that place. */
    public static void clear() {
        if (Runtime.version().feature() > 17
                || ClassLoader.getSystemClassLoader().equals(RecordMethodCache.class.getClassLoader())) {
            return;
        }
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MethodHandle getter = lookup.findVirtual(String.class, "toString", MethodType.methodType(String.class));
            for (String method : List.of("equals", "hashCode", "toString")) {
                ObjectMethods.bootstrap(lookup, method, MethodHandle.class, String.class, "value", getter);
            }
        } catch (Throwable refused) {
            // A native image links nothing at run time, and has no class loader to collect.
        }
    }
}
