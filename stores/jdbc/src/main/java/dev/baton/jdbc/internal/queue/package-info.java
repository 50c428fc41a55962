/** Stores the queues of claims, and finds out when a waiting claim has been granted. */
@NullMarked
package dev.baton.jdbc.internal.queue;

import org.jspecify.annotations.NullMarked;
