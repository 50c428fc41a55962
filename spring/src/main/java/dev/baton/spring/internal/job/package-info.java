/** The advice behind {@link dev.baton.spring.RunOnce}. */
@NullMarked
package dev.baton.spring.internal.job;

import org.jspecify.annotations.NullMarked;
