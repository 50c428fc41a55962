/** The advice behind {@link dev.baton.spring.Cooldown}. */
@NullMarked
package dev.baton.spring.internal.cooldown;

import org.jspecify.annotations.NullMarked;
