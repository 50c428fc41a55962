/** The {@code mem:} store. It is the shortest {@link dev.baton.support.records.RecordStore}, and a model for a new one. */
@NullMarked
package dev.baton.internal.memory;

import org.jspecify.annotations.NullMarked;
