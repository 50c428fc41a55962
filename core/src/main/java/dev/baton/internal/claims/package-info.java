/**
 * The local queue of each name, and the life of its claims in the store. A {@link dev.baton.internal.claims.Waiter} joins
 * a local queue, the queue makes a claim, and the granted claim admits the waiter as a {@link
 * dev.baton.internal.claims.HoldState}. Nothing in this package blocks.
 */
@NullMarked
package dev.baton.internal.claims;

import org.jspecify.annotations.NullMarked;
