/** The I/O thread, and the connection to one server. */
@NullMarked
package dev.baton.redis.internal.connection;

import org.jspecify.annotations.NullMarked;
