/** The rules of a queue of claims, free of I/O, for stores that apply them in Java. This API is not yet stable. */
@NullMarked
package dev.baton.support.queue;

import org.jspecify.annotations.NullMarked;
