/** Locks on PostgreSQL, MySQL, MariaDB, H2 and SQLite, and a fence for data in any of them. */
@NullMarked
package dev.baton.jdbc;

import org.jspecify.annotations.NullMarked;
