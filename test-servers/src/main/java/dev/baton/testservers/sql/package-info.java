/** Starts SQL servers on free loopback ports. */
@NullMarked
package dev.baton.testservers.sql;

import org.jspecify.annotations.NullMarked;
