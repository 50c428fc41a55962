/**
 * What an operator needs: who holds, who waits, and how to free a lock. The interfaces that {@link
 * dev.baton.inspect.Inspector} returns are immutable values. Later releases may add methods to them, so do not implement them.
 */
@NullMarked
package dev.baton.inspect;

import org.jspecify.annotations.NullMarked;
