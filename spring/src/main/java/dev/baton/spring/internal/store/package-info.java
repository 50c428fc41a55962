/** Chooses the lock store from the application's properties and beans. */
@NullMarked
package dev.baton.spring.internal.store;

import org.jspecify.annotations.NullMarked;
