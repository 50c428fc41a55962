/** What differs between databases: a {@code Syntax} writes SQL text, and a {@code Dialect} sets up a connection. */
@NullMarked
package dev.baton.jdbc.internal.dialect;

import org.jspecify.annotations.NullMarked;
