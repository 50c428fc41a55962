/**
 * The simple way to add a store. Implement {@link dev.baton.support.records.RecordStore}, and {@link
 * dev.baton.support.records.RecordBackedStore} makes a whole {@link dev.baton.spi.Store} of it. This API is not yet stable.
 *
 * <p>One record holds a name's whole queue, or one cell. A call becomes an {@code Operation}, which the {@code Dispatcher}
 * queues at its {@code ActiveRecord}. The {@code Updater} applies a batch of them to a {@code Step} in memory, and writes
 * the result with one compare-and-set. The {@code Notifier} tells waiters about the writes of other clients.
 */
@NullMarked
package dev.baton.support.records;

import org.jspecify.annotations.NullMarked;
