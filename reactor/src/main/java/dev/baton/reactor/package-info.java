/** Locks around a {@code Mono} or a {@code Flux}. Start at {@link dev.baton.reactor.ReactorLocks}. */
@NullMarked
package dev.baton.reactor;

import org.jspecify.annotations.NullMarked;
