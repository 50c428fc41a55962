/** Finds the primary of each bucket: one server, Sentinel or Cluster. */
@NullMarked
package dev.baton.redis.internal.topology;

import org.jspecify.annotations.NullMarked;
