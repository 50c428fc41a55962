package dev.baton.testkit.contract;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Marks a test that runs concurrently with the others. */
@Test
@Execution(ExecutionMode.CONCURRENT)
@Retention(RetentionPolicy.RUNTIME)
@interface Check {

    /** A test that runs for each of {@link StoreContract#mutexes}. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("mutexes")
    @Execution(ExecutionMode.CONCURRENT)
    @Retention(RetentionPolicy.RUNTIME)
    @interface EachMutex {}

    /** A test that runs for each of {@link StoreContract#locks}. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("locks")
    @Execution(ExecutionMode.CONCURRENT)
    @Retention(RetentionPolicy.RUNTIME)
    @interface EachLock {}

    /** Marks a test that waits for a lease or more. These start first, so that their waits overlap. */
    @Order(0)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Slow {}
}
