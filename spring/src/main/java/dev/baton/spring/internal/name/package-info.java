/** Turns an annotation's SpEL expression into names. */
@NullMarked
package dev.baton.spring.internal.name;

import org.jspecify.annotations.NullMarked;
