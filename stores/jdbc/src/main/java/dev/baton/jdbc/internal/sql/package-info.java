/** SQL statements, and the JDBC connection that runs them. */
@NullMarked
package dev.baton.jdbc.internal.sql;

import org.jspecify.annotations.NullMarked;
