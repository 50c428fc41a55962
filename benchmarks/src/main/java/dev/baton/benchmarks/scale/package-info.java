/** Checks that Baton stays correct, and that its cost stays in proportion, at sizes too large for a test. */
@NullMarked
package dev.baton.benchmarks.scale;

import org.jspecify.annotations.NullMarked;
