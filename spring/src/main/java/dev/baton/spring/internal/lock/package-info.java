/** The advice behind {@link dev.baton.spring.WithLock}. */
@NullMarked
package dev.baton.spring.internal.lock;

import org.jspecify.annotations.NullMarked;
