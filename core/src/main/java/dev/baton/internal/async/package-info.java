/** Helpers that let each primitive write its loop once, without blocking, for both blocking and asynchronous callers. */
@NullMarked
package dev.baton.internal.async;

import org.jspecify.annotations.NullMarked;
