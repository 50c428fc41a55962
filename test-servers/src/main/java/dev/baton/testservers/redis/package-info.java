/** Starts Redis servers on free loopback ports. */
@NullMarked
package dev.baton.testservers.redis;

import org.jspecify.annotations.NullMarked;
