/** Stores and watches the small values of latches, jobs and cooldowns. */
@NullMarked
package dev.baton.jdbc.internal.cell;

import org.jspecify.annotations.NullMarked;
