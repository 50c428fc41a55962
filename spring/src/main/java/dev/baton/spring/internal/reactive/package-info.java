/** Advice for Reactor and Kotlin coroutines, and for their transactions. Only an application that has them loads it. */
@NullMarked
package dev.baton.spring.internal.reactive;

import org.jspecify.annotations.NullMarked;
