/** Turns calls on a lock into waits and holds. Start at {@link dev.baton.internal.engine.Engine}. */
@NullMarked
package dev.baton.internal.engine;

import org.jspecify.annotations.NullMarked;
