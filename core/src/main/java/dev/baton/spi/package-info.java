/**
 * What a store or a framework integration implements. Start at {@link dev.baton.spi.Store}, or at the simpler {@link
 * dev.baton.support.records.RecordStore}. These interfaces are not yet stable, and may change in any release.
 */
@NullMarked
package dev.baton.spi;

import org.jspecify.annotations.NullMarked;
