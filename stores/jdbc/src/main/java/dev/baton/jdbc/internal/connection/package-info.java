/** Opens, replaces and retries the store's connection, and runs the one thread that uses it. */
@NullMarked
package dev.baton.jdbc.internal.connection;

import org.jspecify.annotations.NullMarked;
