/** The local queue of each name, and the life of its claims in the store. */
@NullMarked
package dev.baton.internal.claims;

import org.jspecify.annotations.NullMarked;
