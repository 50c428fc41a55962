/** Jobs: work that runs once for each tick or period, in whichever process comes first. */
@NullMarked
package dev.baton.internal.primitives.job;

import org.jspecify.annotations.NullMarked;
