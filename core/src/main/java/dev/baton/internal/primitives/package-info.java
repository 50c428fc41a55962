/** Jobs, latches, elections and the other primitives that are built on locks and cells. */
@NullMarked
package dev.baton.internal.primitives;

import org.jspecify.annotations.NullMarked;
