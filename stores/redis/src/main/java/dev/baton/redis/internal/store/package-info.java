/** The store on one primary for each bucket. */
@NullMarked
package dev.baton.redis.internal.store;

import org.jspecify.annotations.NullMarked;
