/** What the advice behind all annotations shares: its order, the current holds, and return types. */
@NullMarked
package dev.baton.spring.internal.advice;

import org.jspecify.annotations.NullMarked;
