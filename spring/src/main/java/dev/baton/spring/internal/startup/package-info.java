/** Stops the start-up if an annotation would not work. */
@NullMarked
package dev.baton.spring.internal.startup;

import org.jspecify.annotations.NullMarked;
