/** Sends operations to the Lua script in batches. The Lua files are resources of this package. */
@NullMarked
package dev.baton.redis.internal.script;

import org.jspecify.annotations.NullMarked;
