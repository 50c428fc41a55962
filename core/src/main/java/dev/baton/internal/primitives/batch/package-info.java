/** Batchers: concurrent calls for one name that are handled together under one hold. */
@NullMarked
package dev.baton.internal.primitives.batch;

import org.jspecify.annotations.NullMarked;
